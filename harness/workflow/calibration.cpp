#include "harness/workflow/calibration.hpp"

#include "harness/score/sheet.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/expected_values.hpp"
#include "harness/workflow/verifier.hpp"
#include "harness/workflow/yardsticks.hpp"

#include <algorithm>
#include <set>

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

// Of the suite's own programs, those that some test needs and does not expect to fail to build.
std::set<std::string> programs_that_must_build(const Suite& suite, Isolation mode) {
    std::set<std::size_t> entries;
    for (const Test& test : suite.tests) {
        entries.insert(test.entry);
    }
    std::set<std::string> names;
    for (const std::size_t index : entries) {
        const Entry& entry = suite.entries[index];
        if (!entry.is_for(mode) || entry.verdicts.contains(Verdict::build_error)) {
            continue;
        }
        for (const std::size_t program : entry.all_programs()) {
            if (suite.programs[program].wanted.empty()) {
                names.insert(suite.programs[program].name);
            }
        }
    }
    return names;
}

// One test of each entry is enough to have every program built.
Suite with_first_tests_only(Suite suite) {
    const auto repeats = std::ranges::unique(suite.tests, {}, &Test::entry);
    suite.tests.erase(repeats.begin(), repeats.end());
    return suite;
}

void check_own_programs(const Suite& suite, SuiteRunner& runner) {
    const std::set<std::string> names = programs_that_must_build(suite, runner.modes().value().isolation);
    if (names.empty()) {
        return;
    }
    const Submission nobody{.role = Submission::Role::do_nothing};
    const std::vector<Evidence> evidence =
        runner.run_quietly(with_first_tests_only(suite), {&nobody, 1}, runner.options());
    for (const BuildResult& build : evidence.front().builds) {
        if (build.verdict != Verdict::build_error || !names.contains(build.program)) {
            continue;
        }
        const TestEvidence failure{.name = build.program,
                                   .status = Status::failed,
                                   .verdict = build.verdict,
                                   .message = build.message,
                                   .details = build.log};
        throw FaultySuite(
            fmt::format("the suite's own program {} does not build, so nobody was graded; mend it",
                        quote(build.program)),
            true, {.tests = {TestResult{failure}}});
    }
}

bool learns_its_cases(const Entry& entry) {
    return entry.report && entry.report->cases.empty();
}

// Runs the reference once more on the entries whose cases it named, since each student is asked for those.
void check_names_are_steady(const Suite& suite, const Sheet& reference, SuiteRunner& runner) {
    Suite again = suite;
    std::erase_if(again.tests,
                  [&](const Test& test) { return !learns_its_cases(suite.entries[test.entry]); });
    if (again.tests.empty()) {
        return;
    }
    for (Entry& entry : again.entries) {
        entry.needs.clear();
    }
    RunOptions afresh = runner.options();
    afresh.reuse = false;
    afresh.store = nullptr;
    const Sheet second =
        make_sheet(again.rubric, std::move(runner.run_quietly(again, {&again.reference, 1}, afresh).front()));
    if (std::ranges::any_of(second.tests, &TestResult::falls_short)) {
        throw FaultySuite("the reference does not get full marks every time, so nobody was graded",
                          second.count(Status::error) == 0, second);
    }
    std::set<std::string_view> names;
    for (const TestResult& result : second.tests) {
        names.insert(result.name);
    }
    for (const TestResult& result : reference.tests) {
        if (result.counts && learns_its_cases(suite.entries[result.entry]) && !names.contains(result.name)) {
            throw FaultySuite(
                fmt::format(
                    "{}:{}: the names of this test's cases change from run to run, so nobody was graded: "
                    "the reference reported {} in only one of two runs; give the cases fixed ids, or "
                    "seed what makes their parameters",
                    visible_line(suite.file.filename().native()), suite.entries[result.entry].line,
                    quote(result.name)),
                true);
        }
    }
}

} // namespace

Calibration calibrate(const Suite& given, SuiteRunner& runner) {
    const std::optional<Suite> with_values = with_expected_values(given, runner);
    const Suite& settled = with_values ? *with_values : given;
    require_expected_values(settled);
    const std::optional<Suite> measured = with_yardsticks(settled, runner);
    const Suite& suite = measured ? *measured : settled;
    // A reference that gets full marks shows that the suite's own programs build.
    if (!suite.has_reference) {
        check_own_programs(suite, runner);
        return {.suite = suite};
    }
    const Sheet reference = try_out(suite, suite.reference, runner);
    if (!has_full_marks(reference)) {
        throw FaultySuite("the reference does not get full marks, so nobody was graded",
                          reference.count(Status::error) == 0, reference);
    }
    if (const auto names = tests_without_yardstick(suite, places_judged(reference.tests))) {
        throw FaultySuite(
            fmt::format("nobody was graded, as the reference could not be measured for the limits "
                        "of {}; it must pass every time, and within its limits",
                        *names),
            true);
    }
    check_names_are_steady(suite, reference, runner);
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
        if (!entry.report) {
            continue;
        }
        const bool lists_none = learns_its_cases(entry);
        for (const TestResult& result : total.results) {
            if (result.status != Status::passed || result.name == entry.name) {
                continue;
            }
            const std::string name = result.name.substr(entry.name.size() + 1);
            if (lists_none) {
                entry.report->cases.push_back(name);
            }
            if (result.traits) {
                entry.report->reference[name] = {.traits = result.traits, .time = result.usage.wall};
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
        if (first == total.results.end() || first->counting == Counting::penalty) {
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
