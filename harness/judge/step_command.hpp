#pragma once

// How one step of a test is started.

#include "harness/judge/plan.hpp"

namespace usbox {

// The programs whose language governs it.
std::span<const Build* const> builds_of(const Plan& plan, const Step& step);
// With their time multiplier.
Limits limits_of(const Plan& plan, const Step& step);
bool is_sanitized(const Plan& plan);
// For the worker's box, whose working folder holds `files`. Adds to `bindings` what it binds.
Command command_for(const Plan& plan, const Step& step, const Limits& limits, const Worker& worker,
                    Bindings& bindings, std::span<const Placement> files);

} // namespace usbox
