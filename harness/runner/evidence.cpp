#include "harness/runner/evidence.hpp"

#include "harness/runner/text_budget.hpp"
#include "harness/suite/generator.hpp"

#include <algorithm>
#include <utility>

namespace usbox {
namespace {

// A case is what the reference's run says it is. A student's run may die before it says, or may lie.
void settle_traits(const Entry& entry, Submission::Role role, TestEvidence& result) {
    const std::string name = result.name.substr(std::min(entry.name.size() + 1, result.name.size()));
    if (const auto known = entry.report->reference.find(name); known != entry.report->reference.end()) {
        result.traits = known->second.traits;
    } else if (role != Submission::Role::reference) {
        CaseTraits unweighted = result.traits ? *result.traits : CaseTraits{};
        unweighted.weight.reset();
        result.traits = std::make_shared<CaseTraits>(std::move(unweighted));
    }
}

// A harness error would hold the grade, which does not depend on this result.
void make_advisory(Submission::Role role, TestEvidence& result) {
    result.is_advisory = true;
    if (result.status == Status::error && role == Submission::Role::student) {
        result.status = Status::skipped;
        result.verdict.reset();
        result.staff_message = std::exchange(result.message, "not run: the harness could not judge it");
    }
}

} // namespace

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
            if (entry.report) {
                settle_traits(entry, submission.role, result);
            }
            if (entry.generator && is_advisory(suite, test.entry)) {
                make_advisory(submission.role, result);
            }
            result.hidden = entry.hidden || (result.traits && result.traits->is_hidden);
            evidence.tests.push_back(std::move(result));
        }
    }
    if (submission.is_one_of_many()) {
        keep_within_budget(evidence.tests);
    }
    return evidence;
}

Evidence unjudged_evidence(const Suite& suite, const Submission& submission, const std::string& reason) {
    return collect_evidence(suite, submission, ResultsByTest(suite.tests.size()),
                            {.status = Status::error, .verdict = Verdict::harness_error, .message = reason});
}

} // namespace usbox
