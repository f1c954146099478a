#pragma once

#include "harness/model/names.hpp"

#include <cstdint>
#include <memory>
#include <string>

namespace usbox {

class Replacements;

enum class CompareMode : std::uint8_t { lines, exact, tokens, unordered, json };
constexpr auto names_of(CompareMode /*tag*/) {
    return name_list("lines", "exact", "tokens", "unordered", "json");
}

struct Comparison {
    CompareMode mode = CompareMode::lines;
    bool ignore_case = false;  // Of ASCII letters.
    bool exact_spaces = false; // Between tokens.
    // For decimal numbers in the expected text. Meeting either is enough.
    std::optional<double> absolute_tolerance;
    std::optional<double> relative_tolerance;
    bool whole_tokens_only =
        false; // A number that touches punctuation gets no tolerance, as in Kattis's validator.
    std::shared_ptr<const Replacements> replacements; // Null for none. Made before the texts are compared.
};

// The first lines or tokens that do not match, as parts of the texts. One is empty if its text has no more.
struct Difference {
    std::optional<std::string_view> expected;
    std::optional<std::string_view> actual;
    bool is_repeat = false; // Where order does not count: `actual` was wanted, but not so often.
};

// Nothing if the texts match. Takes linear time, and no memory that grows with `actual`. It is for every mode
// but `json`: compare/mismatch.hpp serves them all.
std::optional<Difference> find_difference(std::string_view expected, std::string_view actual,
                                          const Comparison& comparison);
// As one line of visible text.
std::string describe(const Difference& difference, std::string_view expected, std::string_view actual,
                     const Comparison& comparison);

// An editor may have put one before the expected text. Then the output may have one too.
void drop_byte_order_marks(std::string_view& expected, std::string_view& actual);

} // namespace usbox
