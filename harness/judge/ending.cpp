#include "harness/judge/ending.hpp"

#include "harness/build/sanitizer.hpp"
#include "harness/model/overloaded.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

bool filled_its_heap(const EndedRun& run) {
    return std::ranges::any_of(run.languages, [&](const Language* language) {
        const std::optional<OutOfMemorySign>& sign = language->out_of_memory;
        return sign && matches(sign->ending, run.outcome.exit.value()) &&
               run.last_words().find(sign->text) != std::string::npos;
    });
}

std::optional<StepVerdict> judge_exit(const Expectation& expect, const EndedRun& run) {
    const Exit& exit = run.outcome.exit.value();
    // Where the test expects a failure, its exit code or signal only narrows that down.
    Ending wanted = Exited{0};
    if (expect.ending && compares_output(expect)) {
        wanted = *expect.ending;
    }
    const bool any_code_will_do =
        run.writes_a_report && !expect.ending && std::holds_alternative<Exited>(exit);
    if (any_code_will_do || matches(wanted, exit)) {
        return std::nullopt;
    }
    std::string message = "ended with " + to_string(exit);
    if (!matches(wanted, Exited{0}) || std::holds_alternative<ExitCodes>(wanted)) {
        message += ", not " + to_string(wanted);
    }
    return StepVerdict{.verdict = Verdict::runtime_error, .message = std::move(message)};
}

} // namespace

bool matches(const Ending& ending, const Exit& exit) {
    return match(
        ending, [&](NonZeroExit) { return std::holds_alternative<Exited>(exit) && exit != Exit(Exited{0}); },
        [&](AnyExit) { return std::holds_alternative<Exited>(exit); },
        [&](const ExitCodes& exits) {
            const auto* exited = std::get_if<Exited>(&exit);
            return exited != nullptr && exits.codes.contains(exited->code);
        },
        [&](auto exact) { return exit == Exit(exact); });
}

std::string to_string(const Ending& ending) {
    return match(
        ending, [](NonZeroExit) { return std::string("a nonzero exit code"); },
        [](AnyExit) { return std::string("an exit code"); },
        [](const ExitCodes& exits) { return fmt::format("exit code {}", fmt::join(exits.codes, " or ")); },
        [](auto exact) { return to_string(Exit(exact)); });
}

bool compares_output(const Expectation& expect) {
    return expect.verdicts.contains(Verdict::ok) || expect.verdicts.contains(Verdict::wrong_answer);
}

std::optional<StepVerdict> judge_ending(const Expectation& expect, const EndedRun& run) {
    if (const auto* violation = run.outcome.caused_by<Violation>()) {
        return StepVerdict{.verdict = verdict_for(violation->limit), .message = to_string(Cause(*violation))};
    }
    if (run.sanitizer_report) {
        return StepVerdict{.verdict = Verdict::sanitizer_error,
                           .message = headline(finding_of(*run.sanitizer_report)),
                           .details = excerpt(*run.sanitizer_report, last_words_size)};
    }
    if (filled_its_heap(run)) {
        std::string message = "filled its heap";
        if (run.limits.memory) {
            message += ", under the memory limit of " + to_string(*run.limits.memory);
        }
        return StepVerdict{.verdict = Verdict::memory_limit, .message = std::move(message)};
    }
    return judge_exit(expect, run);
}

} // namespace usbox
