#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace usbox {

// An exact fraction, so that three thirds of 10 points are 10.
struct Points {
    std::uint64_t numerator = 0;
    std::uint64_t denominator = 1;

    // Of the terms, not of the values.
    bool operator==(const Points&) const = default;
    [[nodiscard]] constexpr Points shared_by(std::uint64_t count) const {
        return {numerator, denominator * count};
    }
};

// A plain decimal number of at most nine digits on each side of its point.
std::optional<Points> parse_points(std::string_view text);

// Half up, to two decimals.
double rounded(Points points);

} // namespace usbox
