#pragma once

// From results' points to a score, in this order:
// 1. Points and extra, less penalties, but never below 0. That is the raw score.
// 2. Lateness takes its share of the raw score.
// 3. Staff's adjustment is added. The score is never below 0, and may be above the maximum.

#include "harness/model/exact.hpp"

#include <span>

namespace usbox {

struct Sum {
    Exact points; // Of the regular entries.
    Exact extra;
    Exact deductions;
    Exact most;       // The maximum.
    Exact most_extra; // That extra entries could add to it.

    void add(std::span<const TestResult> results);
    [[nodiscard]] Exact raw() const;
};
Sum sum_of(std::span<const TestResult> results);

Exact final_score(const Exact& raw, const Exact& late_share, const Exact& adjustment);

// Half away from 0, to two decimals.
double rounded_with_sign(const Exact& value);
// What a result adds to the sum, rounded. It is negative for a penalty that was taken.
double net_points(const TestResult& result);

} // namespace usbox
