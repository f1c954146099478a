#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace usbox {

// A finite number in decimal notation, with an optional sign and exponent.
template <typename Number = double>
std::optional<Number> parse_decimal(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Number value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                             : std::nullopt;
}

} // namespace usbox
