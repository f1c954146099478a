#pragma once

// A failed build is cached only if it is certain to fail again, since nothing would ever retry it. So:
//
//   1. It ended by itself, with an exit code that is not a shell's report of a signal or a missing tool.
//   2. It used less than half of its time and its memory.
//   3. Its first error is at a line of a source, or is a symbol that is undefined or defined twice.
//   4. It says nothing of the host: no shortage, no crash of the compiler, and no file, library or package
//      that somebody might yet install.

#include "harness/model/limits.hpp"
#include "harness/model/outcome.hpp"

#include <string_view>

namespace usbox {

bool is_programs_own_failure(const Outcome& outcome, const Limits& limits, std::string_view printed);

} // namespace usbox
