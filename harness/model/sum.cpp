#include "harness/model/sum.hpp"

#include <algorithm>

namespace usbox {

void Sum::add(std::span<const TestResult> results) {
    for (const TestResult& result : results) {
        switch (result.counting) {
        case Counting::regular:
            points += exact(result.points);
            most += exact(result.max_points);
            break;
        case Counting::extra:
            extra += exact(result.points);
            most_extra += exact(result.stake);
            break;
        case Counting::penalty:
            deductions += exact(result.deduction);
            break;
        }
    }
}

Exact Sum::raw() const {
    return std::max<Exact>(points + extra - deductions, 0);
}

Sum sum_of(std::span<const TestResult> results) {
    Sum sum;
    sum.add(results);
    return sum;
}

Exact final_score(const Exact& raw, const Exact& late_share, const Exact& adjustment) {
    return std::max<Exact>(raw - raw * late_share + adjustment, 0);
}

double rounded_with_sign(const Exact& value) {
    if (value >= 0) {
        return rounded(value);
    }
    // Unlike negating, subtracting never gives -0.
    return 0 - rounded(Exact(-value));
}

double net_points(const TestResult& result) {
    return rounded(result.points) - rounded(result.deduction);
}

} // namespace usbox
