#pragma once

// Makes the inputs of a suite's generated tests, and learns their answers, before any submission runs.
//
// 1. The generator runs once for each draw, and then again, when it must print the same bytes.
// 2. The reference runs on each input, and what it prints or returns becomes the answer.
// 3. The reference takes the test on each input, and must pass.
//
// Each of these runs is an ordinary test of a suite made for the purpose, in a session of its own. Their
// results are stored and reused under the usual keys, so they run again just when something that they depend
// on has changed.

#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// The suite, with inputs or a fault for each selected test that is generated. Nothing if it has none, or the
// host has no sandbox.
std::optional<Suite> with_generated_inputs(const Suite& suite, SuiteRunner& runner);

// Throws FaultySuite if a generated test has a fault.
void require_generated_inputs(const Suite& suite);

} // namespace usbox
