#include "harness/workflow/calibration.hpp"

#include "harness/score/sheet.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/verifier.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

Sheet try_out(const Suite& suite, const Submission& submission, SuiteRunner& runner) {
    std::vector<Evidence> evidence = runner.run_quietly(suite, {&submission, 1}, runner.options());
    return make_sheet(suite.rubric, std::move(evidence.front()));
}

bool has_full_marks(const Sheet& sheet) {
    return std::ranges::none_of(sheet.tests, &TestResult::falls_short) &&
           sheet.grade.score >= sheet.grade.max_score;
}

} // namespace

Calibration calibrate(const Suite& suite, SuiteRunner& runner) {
    if (!suite.has_reference) {
        return {.suite = suite};
    }
    const Sheet reference = try_out(suite, suite.reference, runner);
    if (!has_full_marks(reference)) {
        throw FaultySuite("the reference does not get full marks, so nobody was graded",
                          reference.count(Status::error) == 0, reference);
    }
    return {.suite = with_reported_cases(suite, reference)};
}

Calibration calibrate(const Suite& suite, const Package& package, SuiteRunner& runner, bool is_trusted) {
    Verifier verifier(package, suite, runner, Verifier::Events::quiet);
    const std::optional<Duration> limit = verifier.find_time_limit();
    if (!limit) {
        throw FaultySuite(
            "no accepted submission could be run, so there is no time limit; see usbox-harness verify",
            false);
    }
    if (!is_trusted && !verifier.is_solved()) {
        throw FaultySuite("no accepted submission passes every case here, so nobody was graded; see "
                          "usbox-harness verify, or add --trust-suite",
                          true);
    }
    return {.suite = with_time_limit(suite, *limit), .notes = {"the time limit is " + to_string(*limit)}};
}

Suite with_reported_cases(Suite suite, const Sheet& reference) {
    for (const Subtotal& total : subtotals(reference)) {
        Entry& entry = suite.entries[total.results.front().entry];
        if (!entry.report || !entry.report->cases.empty()) {
            continue;
        }
        for (const TestResult& result : total.results) {
            if (result.status == Status::passed && result.name != entry.name) {
                entry.report->cases.push_back(result.name.substr(entry.name.size() + 1));
            }
        }
    }
    return suite;
}

std::vector<std::string> find_free_points(const Suite& suite, SuiteRunner& runner) {
    const Sheet sheet = try_out(suite, {.role = Submission::Role::do_nothing}, runner);
    std::vector<std::string> notes;
    for (const Subtotal& total : subtotals(sheet)) {
        const auto first = std::ranges::find(total.results, Status::passed, &TestResult::status);
        if (first == total.results.end()) {
            continue;
        }
        std::string note = "a program that does nothing passes " + quote(first->name);
        const auto passed = std::ranges::count(total.results, Status::passed, &TestResult::status);
        if (passed > 1) {
            note += fmt::format(" and {} more of its entry", passed - 1);
        }
        notes.push_back(std::move(note));
    }
    return notes;
}

} // namespace usbox
