#pragma once

// Limits as people write them, in a suite or on the command line.

#include "harness/suite/relative_limits.hpp"

namespace usbox {

inline constexpr auto limit_names =
    name_list("wall", "cpu", "memory", "processes", "output", "disk", "stack", "address_space", "grace");

// Sets the limit `name` from text such as "2s", "128 MiB" or "none". Throws std::invalid_argument, with
// the reason.
void set_limit(Limits& limits, std::string_view name, std::string_view text);

// Whether it is meant as a multiple of what the reference takes, such as "10x".
bool is_multiple(std::string_view text);
// Like `set_limit`, for such a text.
void set_multiple(RelativeLimits& limits, std::string_view name, std::string_view text);

} // namespace usbox
