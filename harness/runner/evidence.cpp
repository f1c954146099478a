#include "harness/runner/evidence.hpp"

#include <utility>

namespace usbox {

Evidence collect_evidence(const Suite& suite, const Submission& submission, ResultsByTest results,
                          const TestEvidence& unfinished) {
    Evidence evidence{.id = submission.origin.id,
                      .name = submission.origin.name,
                      .files = submission.files,
                      .findings = submission.findings};
    for (std::size_t index = 0; index < results.size(); ++index) {
        const Test& test = suite.tests[index];
        const Entry& entry = suite.entries[test.entry];
        std::vector<TestEvidence> own = std::move(results[index]);
        if (own.empty()) {
            evidence.complete = false;
            TestEvidence stand_in = unfinished;
            stand_in.name = test.name;
            own = for_each_case(entry, std::move(stand_in));
        }
        for (TestEvidence& result : own) {
            result.entry = test.entry;
            result.test = test.place;
            result.hidden = entry.hidden;
            evidence.tests.push_back(std::move(result));
        }
    }
    return evidence;
}

Evidence unjudged_evidence(const Suite& suite, const Submission& submission, const std::string& reason) {
    return collect_evidence(suite, submission, ResultsByTest(suite.tests.size()),
                            {.status = Status::error, .verdict = Verdict::harness_error, .message = reason});
}

} // namespace usbox
