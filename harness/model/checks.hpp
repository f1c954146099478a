#pragma once

// A check is a command that looks at the work and says by its exit code whether it passes. Its failure is no
// crash.

#include "harness/model/result.hpp"

#include <string>

namespace usbox {

// False if the command was killed, or if it is not a penalty's and its failure is explained as a crash.
bool fails_a_check(const TestResult& result, const Report& report);

// For staff, in one line: the first thing that a failed check printed.
std::string what_check_found(const TestResult& result);

} // namespace usbox
