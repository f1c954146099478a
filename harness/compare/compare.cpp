#include "harness/compare/compare.hpp"

#include "harness/compare/block.hpp"
#include "harness/model/text.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

using Difference = std::optional<std::string>;
using Piece = std::optional<std::string_view>; // Empty at the end of a text.

constexpr bool is_space(char character) {
    return character == ' ' || (character >= '\t' && character <= '\r');
}

std::size_t past_spaces(std::string_view text, std::size_t at) {
    while (at < text.size() && is_space(text[at])) {
        ++at;
    }
    return at;
}

std::string_view without_trailing_space(std::string_view text) {
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

std::size_t common_prefix(std::string_view left, std::string_view right, bool ignore_case) {
    constexpr std::size_t block = 256;
    const std::size_t size = std::min(left.size(), right.size());
    std::size_t at = 0;
    while (at + block <= size && left.substr(at, block) == right.substr(at, block)) {
        at += block;
    }
    while (at < size &&
           (left[at] == right[at] || (ignore_case && ascii_lower(left[at]) == ascii_lower(right[at])))) {
        ++at;
    }
    return at;
}

bool same(std::string_view left, std::string_view right, bool ignore_case) {
    return left.size() == right.size() && common_prefix(left, right, ignore_case) == left.size();
}

// Walks a text by lines or by tokens.
class Cursor {
public:
    explicit Cursor(std::string_view text, std::size_t offset = 0) : text_(text), next_(offset) {}

    // With its line feed, if it has one.
    Piece raw_line() { return take(std::min(text_.find('\n', next_), text_.size() - 1) + 1); }
    Piece line() {
        const Piece line = raw_line();
        return line ? Piece(without_trailing_space(*line)) : line;
    }
    Piece token() {
        next_ = past_spaces(text_, next_);
        std::size_t end = next_;
        if (end + sizeof(Block) <= text_.size()) {
            end += leading(~spaces_in(block_at(&text_[end])));
        }
        while (end < text_.size() && !is_space(text_[end])) {
            ++end;
        }
        return take(end);
    }

    // A token, or all the white space before one.
    Piece token_or_space() {
        std::size_t end = next_;
        while (end < text_.size() && is_space(text_[end]) == is_space(text_[next_])) {
            ++end;
        }
        return take(end);
    }

    [[nodiscard]] std::size_t offset() const { return next_; }
    // Of the piece last taken.
    [[nodiscard]] std::size_t line_number() const {
        const std::string_view before = text_.substr(0, start_);
        return static_cast<std::size_t>(std::ranges::count(before, '\n')) + 1;
    }

private:
    Piece take(std::size_t end) {
        start_ = next_;
        next_ = std::max(end, next_);
        return start_ < text_.size() ? Piece(text_.substr(start_, next_ - start_)) : std::nullopt;
    }

    std::string_view text_;
    std::size_t next_;
    std::size_t start_ = 0;
};

// Long pieces are shown from shortly before the place where they part.
std::string describe(std::size_t line, Piece expected, Piece actual, bool ignore_case) {
    constexpr std::size_t context = 30;
    constexpr std::size_t width = 80;
    const std::size_t column = common_prefix(expected.value_or(""), actual.value_or(""), ignore_case);
    const std::size_t from = column > 2 * context ? character_start(*expected, column - context) : 0;
    const auto show = [&](Piece piece) {
        return piece ? (from > 0 ? "..." : "") + quote(piece->substr(from), width) : "the end of the output";
    };
    return fmt::format("line {}: expected {}, got {}", line, show(expected), show(actual));
}

// Compares the pieces that `next` takes, starting after the last separator in what the texts share.
template <typename Next, typename Equal>
Difference compare_pieces(std::string_view expected, std::string_view actual, std::string_view separators,
                          bool ignore_case, Next next, Equal equal) {
    const std::size_t start =
        expected.substr(0, common_prefix(expected, actual, false)).find_last_of(separators) + 1;
    Cursor wanted(expected, start);
    Cursor got(actual, start);
    while (true) {
        const Piece left = std::invoke(next, wanted);
        const Piece right = std::invoke(next, got);
        if (!left && !right) {
            return std::nullopt;
        }
        if (!left || !right || !(same(*left, *right, ignore_case) || equal(*left, *right))) {
            return describe((right ? got : wanted).line_number(), left, right, ignore_case);
        }
    }
}

// How many of the next 16 bytes are the same in both texts, or white space in both.
std::size_t alike_in_block(const char* left, const char* right) {
    const Block first = block_at(left);
    const Block second = block_at(right);
    return leading((first == second) | (spaces_in(first) & spaces_in(second)));
}

// The same, for as many whole blocks as both texts have.
std::size_t alike_in_blocks(std::string_view left, std::string_view right) {
    const std::size_t size = std::min(left.size(), right.size());
    std::size_t at = 0;
    for (std::size_t alike = sizeof(Block); alike == sizeof(Block) && at + alike <= size; at += alike) {
        alike = alike_in_block(&left[at], &right[at]);
    }
    return at;
}

// How many bytes at the end of the text are not white space.
std::size_t token_tail(std::string_view text) {
    std::size_t size =
        text.size() >= sizeof(Block) ? trailing(~spaces_in(block_at(text.end() - sizeof(Block)))) : 0;
    while (size < text.size() && !is_space(text[text.size() - size - 1])) {
        ++size;
    }
    return size;
}

// Runs through what the texts share a block at a time, and takes tokens apart only where they differ.
template <typename Equal>
Difference compare_tokens(std::string_view expected, std::string_view actual, bool ignore_case, Equal equal) {
    std::size_t left = 0;
    std::size_t right = 0;
    while (true) {
        const std::size_t start = left;
        const std::size_t alike = alike_in_blocks(expected.substr(left), actual.substr(right));
        left += alike;
        right += alike;
        if (left == start || is_space(expected[left - 1])) {
            const std::size_t before = left + right;
            left = past_spaces(expected, left);
            right = past_spaces(actual, right);
            if (left + right > before) {
                continue;
            }
        }
        const std::size_t shared = token_tail(expected.substr(start, alike));
        left -= shared;
        right -= shared;
        Cursor wanted(expected, left);
        Cursor got(actual, right);
        const Piece first = wanted.token();
        const Piece second = got.token();
        if (!first && !second) {
            return std::nullopt;
        }
        if (!first || !second || !(equal(*first, *second) || same(*first, *second, ignore_case))) {
            return describe((second ? got : wanted).line_number(), first, second, ignore_case);
        }
        left = wanted.offset();
        right = got.offset();
    }
}

template <typename Number>
std::optional<Number> parse_as(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    Number value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() && std::isfinite(value) ? std::optional(value)
                                                                             : std::nullopt;
}

// Nothing if a token is no such number, or if rounding to one could have decided the matter.
template <typename Number>
std::optional<bool> within(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    const auto wanted = parse_as<Number>(expected);
    const auto got = parse_as<Number>(actual);
    if (!wanted || !got) {
        return std::nullopt;
    }
    const Number allowed = std::max<Number>(comparison.absolute_tolerance.value_or(0),
                                            comparison.relative_tolerance.value_or(0) * std::abs(*wanted));
    const Number excess = std::abs(*got - *wanted) - allowed;
    const Number rounding =
        2 * std::numeric_limits<Number>::epsilon() * std::max(std::abs(*wanted), std::abs(*got)) +
        2 * std::numeric_limits<double>::epsilon() * allowed;
    if (std::abs(excess) > rounding) {
        return excess < 0;
    }
    // At the very tolerance, as 1.1 is from 1.0 at 0.1, a number passes.
    return std::is_same_v<Number, long double> ? std::optional(true) : std::nullopt;
}

bool within_tolerance(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    if (!comparison.absolute_tolerance && !comparison.relative_tolerance) {
        return false;
    }
    const auto quick = within<double>(expected, actual, comparison);
    return quick ? *quick : within<long double>(expected, actual, comparison).value_or(false);
}

Difference compare_unordered(std::string_view expected, std::string_view actual, bool ignore_case) {
    const auto hash = [&](std::string_view line) {
        return ignore_case ? std::hash<std::string>()(ascii_lower(line))
                           : std::hash<std::string_view>()(line);
    };
    const auto equal = [&](std::string_view left, std::string_view right) {
        return same(left, right, ignore_case);
    };
    std::unordered_map<std::string_view, std::size_t, decltype(hash), decltype(equal)> owed(0, hash, equal);
    for (Cursor wanted(expected); const Piece line = wanted.line();) {
        ++owed[*line];
    }
    for (Cursor got(actual); const Piece line = got.line();) {
        const auto found = owed.find(*line);
        if (found != owed.end() && found->second > 0) {
            --found->second;
        } else {
            return fmt::format("line {}: {} {}", got.line_number(), quote(*line, 80),
                               found == owed.end() ? "was not expected" : "comes once too often");
        }
    }
    for (Cursor wanted(expected); const Piece line = wanted.line();) {
        if (owed[*line] > 0) {
            return fmt::format("the line {} is missing", quote(*line, 80));
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<double> parse_decimal(std::string_view text) {
    return parse_as<double>(text);
}

Difference first_difference(std::string_view expected, std::string_view actual,
                            const Comparison& comparison) {
    const bool ignore_case = comparison.ignore_case;
    const auto never = [](std::string_view, std::string_view) { return false; };
    if (expected == actual) {
        return std::nullopt;
    }
    if (comparison.mode == CompareMode::exact) {
        return compare_pieces(expected, actual, "\n", ignore_case, &Cursor::raw_line, never);
    }
    if (expected.starts_with(byte_order_mark)) {
        expected.remove_prefix(byte_order_mark.size());
        actual.remove_prefix(actual.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    }
    const auto close_enough = [&](std::string_view left, std::string_view right) {
        return within_tolerance(left, right, comparison);
    };
    if (comparison.mode == CompareMode::tokens && comparison.exact_spaces) {
        return compare_pieces(expected, actual, "", ignore_case, &Cursor::token_or_space, close_enough);
    }
    expected = without_trailing_space(expected);
    actual = without_trailing_space(actual);
    switch (comparison.mode) {
    case CompareMode::tokens:
        return compare_tokens(expected, actual, ignore_case, close_enough);
    case CompareMode::unordered:
        return compare_unordered(expected, actual, ignore_case);
    default:
        return compare_pieces(expected, actual, "\n", ignore_case, &Cursor::line, never);
    }
}

} // namespace usbox
