#pragma once

#include "harness/model/names.hpp"

#include <cstdint>
#include <string>

namespace usbox {

enum class CompareMode : std::uint8_t { lines, exact, tokens, unordered };
constexpr auto names_of(CompareMode /*tag*/) {
    return name_list("lines", "exact", "tokens", "unordered");
}

struct Comparison {
    CompareMode mode = CompareMode::lines;
    bool ignore_case = false;  // Of ASCII letters.
    bool exact_spaces = false; // Between tokens.
    // For tokens that are decimal numbers in the expected text. Meeting either is enough.
    std::optional<double> absolute_tolerance;
    std::optional<double> relative_tolerance;
};

// Nothing if the texts match, or else their first difference as one line of visible text. Takes linear
// time, and no memory that grows with `actual`.
std::optional<std::string> first_difference(std::string_view expected, std::string_view actual,
                                            const Comparison& comparison);

// A finite number in decimal notation, with an optional sign and exponent.
std::optional<double> parse_decimal(std::string_view text);

} // namespace usbox
