#include "harness/judge/dialogue_verdict.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

StepVerdict wrong(const DialogueTypist& typist, std::string_view deed) {
    return {.verdict = Verdict::wrong_answer,
            .message = fmt::format("{}, but {}", typist.unmet_step(), deed),
            .explanation = {.hint = typist.hint()}};
}

} // namespace

std::optional<StepVerdict> judge_dialogue(const DialogueTypist& typist, const Outcome& outcome,
                                          std::optional<StepVerdict> failure) {
    const auto* violation = outcome.caused_by<Violation>();
    const bool was_stopped = violation != nullptr ? violation->limit == Limit::wall : outcome.was_killed;
    if (typist.was_left_waiting() && was_stopped) {
        return wrong(typist, "it waited for input");
    }
    if (typist.is_complete()) {
        const bool counts = violation != nullptr && violation->limit != Limit::output;
        return counts ? std::move(failure) : std::nullopt;
    }
    if (failure) {
        if (!typist.expects_end()) {
            failure->message += "; " + typist.unmet_step();
        }
        return failure;
    }
    if (!typist.expects_end()) {
        return wrong(typist, "it ended");
    }
    return std::nullopt;
}

} // namespace usbox
