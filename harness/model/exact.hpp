#pragma once

// Arithmetic on points, apart from points.hpp because GMP's header is slow to compile.

#include "harness/model/result.hpp"

#include <gmpxx.h>

namespace usbox {

using Exact = mpq_class;

Exact exact(Points points);
Exact exact_sum(std::span<const TestResult> results, Points TestResult::* member);
// To nine decimals, if it has no shorter form.
Points to_points(const Exact& value);
// Half up, to two decimals.
double rounded(const Exact& value);
double unrounded(Points points);

} // namespace usbox
