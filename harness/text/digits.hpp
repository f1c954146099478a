#pragma once

#include <algorithm>
#include <string_view>

namespace usbox {

constexpr bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

// One digit or more, and nothing else.
constexpr bool is_digits(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, is_digit);
}

} // namespace usbox
