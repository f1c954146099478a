#pragma once

// What CI services are told of a result. They turn red on any failure that they see, so they must see one
// exactly where the exit code does.

#include "harness/model/result.hpp"

#include <cstddef>
#include <string>

namespace usbox {

// A known failure, and one that is no worse than in the baseline, are skipped. All that is worse has failed.
Status gate_status(const TestResult& result);
// The name of the verdict of one that has not passed, or "skipped".
std::string_view gate_verdict(const TestResult& result);
// One line.
std::string gate_message(const TestResult& result);
std::size_t gate_count(const Sheet& sheet, Status status);

inline constexpr const char* vanished_message = "is in the baseline, but has vanished";

} // namespace usbox
