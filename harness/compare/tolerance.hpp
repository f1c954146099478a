#pragma once

// A tolerance applies to a token that is a decimal number, and to numbers that touch punctuation, as in
// "[0.3,", "x=1e-3" or "33.3%". All else in such a token must be equal. These are not numbers within a token:
// - digits that touch a letter or a second point, as in "utf8", "3kg" and "1.2.3";
// - an integer that -, / or : joins to another digit, as in "2027-01-15", "1/3" and "12:30";
// - an integer with a leading zero, as in "1,050", where the zero means something.
// A fraction with a leading zero, as in "1,050.25", matches only one with as many digits before its point.

#include "harness/compare/compare.hpp"

namespace usbox {

// False if the comparison has no tolerance.
bool within_tolerance(std::string_view expected, std::string_view actual, const Comparison& comparison);

} // namespace usbox
