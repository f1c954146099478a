#pragma once

// Two plain decimals that are the same up to their kth decimal place differ by less than 10^-k. Most numbers
// that pass a tolerance show it so, and need not be converted.

#include "harness/compare/compare.hpp"
#include "harness/compare/cursor.hpp"

#include <array>
#include <cmath>

namespace usbox {

class SharedDigits {
public:
    explicit SharedDigits(const Comparison& comparison) {
        places_.fill(sizeof(Block));
        if (!comparison.absolute_tolerance && !comparison.relative_tolerance) {
            return;
        }
        double least_value = 0;
        for (std::size_t& places : places_) {
            const double allowed = std::max(comparison.absolute_tolerance.value_or(0),
                                            comparison.relative_tolerance.value_or(0) * least_value);
            if (allowed > 0) {
                places = static_cast<std::size_t>(std::max(0.0, std::ceil(-std::log10(allowed))));
            }
            least_value = std::max(1.0, 10 * least_value);
        }
    }

    // The texts must be the same from `start`, where a token begins, up to `left` in the one and `right` in
    // the other. If that shows the two tokens to be close enough, it moves both places to their ends.
    bool pass(std::string_view expected, std::size_t start, std::size_t& left, std::string_view actual,
              std::size_t& right) const {
        constexpr std::size_t block = sizeof(Block);
        if (left < 2 * block + 1 || left + block >= expected.size() || right + block >= actual.size()) {
            return false;
        }
        const std::size_t places = trailing(digits_at(expected, left - block));
        const std::size_t point = left - places - 1;
        if (expected[point] != '.' || places == block) {
            return false;
        }
        const std::size_t whole = trailing(digits_at(expected, point - block));
        const std::size_t first = point - whole;
        const bool is_plain = first == start || (first == start + 1 && expected[start] == '-');
        if (!is_plain || whole == 0 || places < places_[expected[first] == '0' ? 0 : whole]) {
            return false;
        }
        const std::size_t left_end = left + leading(digits_at(expected, left));
        const std::size_t right_end = right + leading(digits_at(actual, right));
        if (!is_space(expected[left_end]) || !is_space(actual[right_end])) {
            return false;
        }
        left = left_end;
        right = right_end;
        return true;
    }

private:
    static Marks digits_at(std::string_view text, std::size_t at) { return block_at(&text[at]) - '0' <= 9; }

    // How many places must be shared, by the number of significant digits before the point.
    std::array<std::size_t, sizeof(Block) + 1> places_{};
};

} // namespace usbox
