#pragma once

#include "harness/compare/compare.hpp"

namespace usbox {

inline constexpr std::string_view on_the_wrong_stream = "it was printed on stderr instead of stdout";

// Why two texts that do not match are nearly the same, as one line of visible text. Empty if they are not.
// Takes linear time and constant memory.
std::string near_miss(const Difference& difference, std::string_view expected, std::string_view actual,
                      const Comparison& comparison);

} // namespace usbox
