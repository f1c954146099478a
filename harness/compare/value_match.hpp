#pragma once

// When two values are the same:
// - Two integers must be equal. If either number is a real, the tolerance applies, so 1 is 1.0. NaN is NaN.
// - Otherwise the kinds and the texts must be equal. So true is not 1, and a list is not a tuple.
// - The items of a sequence match in order, and those of a set, a map or an object in any order.
// - An opaque value matches nothing.

#include "harness/compare/compare.hpp"
#include "harness/compare/value.hpp"

namespace usbox {

// For a comparison that names no tolerance. Meeting either is enough.
inline constexpr double default_absolute_tolerance = 1e-9;
inline constexpr double default_relative_tolerance = 1e-6;
// Without a named tolerance, a real is never further than this from an integer that it matches.
inline constexpr double default_integer_tolerance = 1e-3;
// Up to this size, every pairing of a set that holds reals is tried. A larger one is paired in sorted order.
inline constexpr std::size_t max_freely_paired = 256;

// Of the comparison, only the tolerances count.
bool values_match(const Value& expected, const Value& actual, const Comparison& comparison);

// The innermost parts of two values that do not match.
struct ValueDifference {
    std::string path; // To both, such as "[2].next". Empty if they are the whole values.
    const Value* expected;
    const Value* actual;
};
// For values that do not match.
ValueDifference locate_difference(const Value& expected, const Value& actual, const Comparison& comparison);

} // namespace usbox
