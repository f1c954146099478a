#include "harness/workflow/survey.hpp"

#include "harness/suite/generator.hpp"
#include "harness/workflow/suggestions.hpp"

#include <algorithm>

namespace usbox {
namespace {

// By each input's place, the ids of those who fail it.
using Failures = std::map<std::size_t, std::set<std::string>>;

void add_failures(const std::string& id, const TestEvidence& result, Failures& failures) {
    if (const std::optional<Counterexample>& found = result.why().counterexample) {
        for (const std::size_t place : found->places) {
            failures[place].insert(id);
        }
    }
}

// Extra credit, a penalty and another program's tests are not meant to catch what `generated` does.
bool is_a_fixed_test(const Entry& entry, const Entry& generated) {
    const bool shares_a_program =
        std::ranges::find_first_of(entry.programs, generated.programs) != entry.programs.end();
    return !entry.generator && entry.counting == Counting::regular && shares_a_program;
}

// Null unless the submission passes every fixed test, and fails an input of this one.
const TestEvidence* missed_failure(const Suite& suite, const Evidence& evidence, const Test& test) {
    const TestEvidence* failure = nullptr;
    for (const TestEvidence& result : evidence.tests) {
        if (result.went_wrong() && is_a_fixed_test(suite.entries[result.entry], suite.entries[test.entry])) {
            return nullptr;
        }
        const std::optional<Counterexample>& found = result.why().counterexample;
        if (result.entry == test.entry && result.status == Status::failed && found) {
            failure = &result;
        }
    }
    return evidence.complete ? failure : nullptr;
}

Suite suite_for_surveying(Suite suite, Test test) {
    Entry& entry = suite.entries[test.entry];
    Generator generator = *entry.generator;
    generator.is_survey = true;
    entry.generator = std::make_shared<const Generator>(std::move(generator));
    entry.needs.clear();
    entry.gates.reset();
    // Under another name, its result is stored beside the test's own.
    test.name += "\n(survey)";
    suite.tests = {std::move(test)};
    return suite;
}

Failures survey_test(const Suite& suite, const Test& test, std::span<const Submission> submissions,
                     std::span<const Evidence> evidence, SuiteRunner& runner) {
    Failures failures;
    std::vector<Submission> to_survey;
    for (std::size_t index = 0; index < evidence.size(); ++index) {
        const TestEvidence* failure = missed_failure(suite, evidence[index], test);
        if (failure == nullptr) {
            continue;
        }
        add_failures(evidence[index].id, *failure, failures);
        // A survey would end just there.
        if (!is_time_limit(failure->verdict)) {
            to_survey.push_back(submissions[index]);
        }
    }
    if (to_survey.empty()) {
        return failures;
    }
    RunOptions options = runner.options();
    options.logs = false;
    options.keep_folder.reset();
    for (const Evidence& survey : runner.run_quietly(suite_for_surveying(suite, test), to_survey, options)) {
        add_failures(survey.id, survey.tests.front(), failures);
    }
    return failures;
}

} // namespace

std::shared_ptr<const Audit> survey_class(const Suite& suite, std::span<const Submission> submissions,
                                          std::span<const Evidence> evidence, SuiteRunner& runner) {
    Audit audit;
    for (const Test& test : suite.tests) {
        const Entry& entry = suite.entries[test.entry];
        if (!entry.generator || entry.generator->inputs.empty()) {
            continue;
        }
        audit.entries.push_back(test.entry);
        for (const auto& [place, ids] : survey_test(suite, test, submissions, evidence, runner)) {
            CatchingInput& input = audit.inputs.emplace_back(suggestion_for(entry, place));
            input.entry = test.entry;
            input.catches = {ids.begin(), ids.end()};
        }
    }
    if (audit.entries.empty()) {
        return nullptr;
    }
    return std::make_shared<const Audit>(std::move(audit));
}

} // namespace usbox
