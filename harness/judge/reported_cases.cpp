#include "harness/judge/reported_cases.hpp"

#include "harness/judge/step_verdict.hpp"
#include "harness/judge/unit_report.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

using State = UnitCase::State;

// Throws std::invalid_argument, with what is wrong with the report.
std::vector<UnitCase> cases_in(const WrittenFile& report, std::span<const std::string> listed) {
    if (report.state != WrittenFile::State::regular) {
        throw std::invalid_argument("was not written");
    }
    std::vector<UnitCase> cases = read_unit_report(report.contents.bytes(), listed);
    const auto is_skipped = [](const UnitCase& unit) { return unit.state == State::skipped; };
    if (listed.empty() && std::ranges::all_of(cases, is_skipped)) {
        throw std::invalid_argument("holds only skipped cases");
    }
    return cases;
}

StepVerdict verdict_of(UnitCase unit) {
    StepVerdict found{.verdict = Verdict::runtime_error,
                      .message = std::move(unit.message),
                      .details = std::move(unit.details)};
    switch (unit.state) {
    case State::passed:
        found.verdict = Verdict::ok;
        break;
    case State::failed:
        found.verdict = Verdict::wrong_answer;
        break;
    case State::skipped:
        found.message = "was skipped";
        break;
    case State::missing:
        found.message = "is missing from the report";
        break;
    case State::errored:
        break;
    }
    return found;
}

TestEvidence result_of_case(const Entry& entry, const TestEvidence& run, UnitCase unit) {
    const std::string name = run.name + "/" + unit.name;
    // Where the suite lists its cases, skipping one is a way to fail it.
    if (unit.state == State::skipped && entry.report->cases.empty()) {
        return {.name = name, .counts = false, .message = std::move(unit.message)};
    }
    TestEvidence result = run;
    result.name = name;
    result.usage.wall = unit.time;
    record(verdict_of(std::move(unit)), entry.verdicts, result);
    return result;
}

} // namespace

std::vector<TestEvidence> results_of_report(const Entry& entry, const TestEvidence& run,
                                            const WrittenFile& report) {
    std::vector<UnitCase> cases;
    try {
        cases = cases_in(report, entry.report->cases);
    } catch (const std::invalid_argument& problem) {
        TestEvidence failed = run;
        record({.verdict = Verdict::runtime_error,
                .message = fmt::format("the report {} {}", visible_line(entry.report->file), problem.what())},
               entry.verdicts, failed);
        return for_each_case(entry, std::move(failed));
    }
    std::vector<TestEvidence> results;
    results.reserve(cases.size());
    for (UnitCase& unit : cases) {
        results.push_back(result_of_case(entry, run, std::move(unit)));
    }
    return results;
}

void check_for_missing_framework(const Step& step, std::string_view errors,
                                 std::span<const Language> languages) {
    const auto* command = std::get_if<CommandLine>(&step.launch);
    if (command == nullptr) {
        return;
    }
    const std::string text = fmt::format("{}", fmt::join(fill_words(command->words, {}), " "));
    for (const Language& language : languages) {
        if (!language.missing_module) {
            continue;
        }
        const auto module = language.missing_module->capture(errors);
        if (module && text.find(" " + *module) != std::string::npos) {
            throw std::runtime_error(fmt::format("the sandbox's {} has no module {}; install it, or add an "
                                                 "environment that has it to `mounts:`",
                                                 language.name, *module));
        }
    }
}

} // namespace usbox
