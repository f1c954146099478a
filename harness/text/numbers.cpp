#include "harness/text/numbers.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <string>

namespace usbox {

std::optional<Fraction> parse_fraction(std::string_view text) {
    constexpr std::size_t max_digits = 9;
    const std::string_view whole = text.substr(0, text.find('.'));
    const std::string_view decimals = text.substr(std::min(whole.size() + 1, text.size()));
    if (whole.size() > max_digits || decimals.size() > max_digits || (whole.empty() && decimals.empty())) {
        return std::nullopt;
    }
    Fraction fraction;
    for (const std::string_view digits : {whole, decimals}) {
        for (const char digit : digits) {
            if (digit < '0' || digit > '9') {
                return std::nullopt;
            }
            fraction.numerator = fraction.numerator * 10 + static_cast<std::uint64_t>(digit - '0');
        }
    }
    for (std::size_t place = 0; place < decimals.size(); ++place) {
        fraction.denominator *= 10;
    }
    return fraction;
}

std::optional<Fraction> parse_percentage(std::string_view text) {
    if (!text.ends_with('%')) {
        return std::nullopt;
    }
    text.remove_suffix(1);
    auto share = parse_fraction(trim(text));
    if (share) {
        share->denominator *= 100;
    }
    return share;
}

std::optional<Quantity> split_quantity(std::string_view text, std::span<const Unit> units) {
    text = trim(text);
    const std::size_t number_size = text.find_last_of("0123456789.") + 1;
    const std::string name = ascii_lower(trim(text.substr(number_size)));
    const auto unit = std::ranges::find(units, name, &Unit::name);
    if (unit == units.end()) {
        return std::nullopt;
    }
    return Quantity{.number = text.substr(0, number_size), .unit = *unit};
}

std::optional<double> parse_amount(std::string_view text, std::span<const Unit> units) {
    const auto quantity = split_quantity(text, units);
    if (!quantity) {
        return std::nullopt;
    }
    const auto number = parse_decimal(quantity->number);
    if (!number || *number < 0) {
        return std::nullopt;
    }
    const bool is_divided = *number != std::floor(*number);
    if (is_divided && quantity->unit.scale == 1) {
        return std::nullopt;
    }
    return *number * quantity->unit.scale;
}

} // namespace usbox
