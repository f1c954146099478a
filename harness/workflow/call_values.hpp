#pragma once

// Settles what each of a suite's calls must return, before any submission runs.
//
// A `returns` is evaluated in sandboxes of its own, by the first of these that gives a value:
// 1. With no program at all, after the call's setup if the two share a name.
// 2. With no program, and no setup.
// 3. With the reference's program, after the setup. That is for a class or a constant of the program's own.
// So code that is under test has no say in a plain value, and a student's code has no say in any.
//
// A call that has neither `returns` nor `raises` must do whatever it does on the reference.

#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// The suite, with a value, an exception or a fault for each selected call that needs one. Nothing if it
// has no calls, or the host has no sandbox.
std::optional<Suite> with_call_values(const Suite& suite, SuiteRunner& runner, const RunOptions& options);

// Throws FaultySuite if a selected call has a fault.
void require_call_values(const Suite& suite);

} // namespace usbox
