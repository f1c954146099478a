#pragma once

#include "harness/judge/step_verdict.hpp"
#include "harness/judge/typists.hpp"
#include "harness/model/outcome.hpp"

namespace usbox {

// Whether a dialogue went as it should. `failure` is what is wrong with how the program ended, if anything
// is. The first of these that holds decides:
// 1. The program was left waiting for input, until it was stopped or its time was up: a wrong answer.
// 2. Every step was met: only a broken limit, but for that on output, counts, since the program may or may
// not
//    have ended before it was stopped.
// 3. It ended badly: that failure.
// 4. It ended before a step other than `exits`: a wrong answer.
std::optional<StepVerdict> judge_dialogue(const DialogueTypist& typist, const Outcome& outcome,
                                          std::optional<StepVerdict> failure);

} // namespace usbox
