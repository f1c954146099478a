#pragma once

// What a suite leaves to be worked out before any submission runs: the values of its calls, and the inputs
// and answers of its generated tests.

#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// The suite, with those or a fault for each selected test that needs them. Nothing if none does, or the host
// has no sandbox.
std::optional<Suite> with_expected_values(const Suite& suite, SuiteRunner& runner);

// Throws FaultySuite if a selected test has a fault.
void require_expected_values(const Suite& suite);

} // namespace usbox
