#pragma once

// Numbers as people and programs write them. The locale plays no part.

#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace usbox {

// A finite number in decimal notation, with an optional sign and exponent. Inline, because comparing with a
// tolerance calls it for every token.
template <typename Number = double>
std::optional<Number> parse_decimal(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Number value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    if (error != std::errc() || end != text.end() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

// A decimal number, held exactly: 2.50 is 250/100.
struct Fraction {
    std::uint64_t numerator = 0;
    std::uint64_t denominator = 1;

    bool operator==(const Fraction&) const = default;
};

// At most nine digits on each side of an optional point, with no sign and no exponent.
std::optional<Fraction> parse_fraction(std::string_view text);

// Such a number and then %, as a share of the whole: "12.5%" is 125/1000. It may be more than 100%.
std::optional<Fraction> parse_percentage(std::string_view text);

struct Unit {
    std::string_view name; // In lower case. The empty name stands for a bare number.
    double scale = 1;
};

struct Quantity {
    std::string_view number; // As written. It may be empty, or no number.
    Unit unit;
};

// Takes "1.5 GiB" apart, in any letter case. Nothing unless it ends in one of `units`.
std::optional<Quantity> split_quantity(std::string_view text, std::span<const Unit> units);

// A number that is not negative, times the scale of its unit. A unit of scale 1 cannot be divided.
std::optional<double> parse_amount(std::string_view text, std::span<const Unit> units);

} // namespace usbox
