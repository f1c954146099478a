#pragma once

#include "harness/judge/plan.hpp"

namespace usbox {

// The file that holds the step's exit code for this test, or empty text.
std::string exit_code_file(const Plan& plan, const Step& step, const Test& test);

// How the suite says that the step ends for this test, if it says so.
std::optional<Ending> expected_ending(const Plan& plan, const Step& step, const Test& test);

} // namespace usbox
