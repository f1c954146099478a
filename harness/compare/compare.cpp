#include "harness/compare/compare.hpp"

#include "harness/compare/cursor.hpp"
#include "harness/compare/shared_digits.hpp"
#include "harness/compare/tolerance.hpp"

#include <algorithm>
#include <functional>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

using Found = std::optional<Difference>;

bool same(std::string_view left, std::string_view right, bool ignore_case) {
    return left.size() == right.size() && common_prefix(left, right, ignore_case) == left.size();
}

// Compares the pieces that `next` takes, starting after the last separator in what the texts share.
template <typename Next, typename Equal>
Found compare_pieces(std::string_view expected, std::string_view actual, std::string_view separators,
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
            return Difference{.expected = left, .actual = right};
        }
    }
}

// How many of the next 16 bytes are the same in both texts, or white space in both.
std::size_t alike_in_block(const char* left, const char* right) {
    const Block first = block_at(left);
    const Block second = block_at(right);
    return leading((first == second) | (spaces_in(first) & spaces_in(second)));
}

// How many leading bytes are alike in that sense, looking only at whole blocks that both texts have.
std::size_t alike_in_blocks(std::string_view left, std::string_view right) {
    const std::size_t size = std::min(left.size(), right.size());
    std::size_t at = 0;
    while (at + sizeof(Block) <= size) {
        const std::size_t alike = alike_in_block(&left[at], &right[at]);
        at += alike;
        if (alike < sizeof(Block)) {
            break;
        }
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
Found compare_tokens(std::string_view expected, std::string_view actual, const Comparison& comparison,
                     Equal equal) {
    const bool ignore_case = comparison.ignore_case;
    const SharedDigits digits(comparison);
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
        if (digits.pass(expected, left - shared, left, actual, right)) {
            continue;
        }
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
            return Difference{.expected = first, .actual = second};
        }
        left = wanted.offset();
        right = got.offset();
    }
}

Found compare_unordered(std::string_view expected, std::string_view actual, bool ignore_case) {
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
    Difference difference;
    for (Cursor got(actual); const Piece line = got.line();) {
        const auto found = owed.find(*line);
        if (found != owed.end() && found->second > 0) {
            --found->second;
        } else if (!difference.actual) {
            difference = {.actual = line, .is_repeat = found != owed.end()};
        }
    }
    for (Cursor wanted(expected); const Piece line = wanted.line();) {
        if (owed[*line] > 0) {
            difference.expected = line;
            break;
        }
    }
    return difference.expected || difference.actual ? Found(difference) : std::nullopt;
}

} // namespace

void drop_byte_order_marks(std::string_view& expected, std::string_view& actual) {
    if (expected.starts_with(byte_order_mark)) {
        expected.remove_prefix(byte_order_mark.size());
        actual.remove_prefix(actual.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
    }
}

Found find_difference(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    const bool ignore_case = comparison.ignore_case;
    const auto never = [](std::string_view, std::string_view) { return false; };
    if (expected == actual) {
        return std::nullopt;
    }
    if (comparison.mode == CompareMode::exact) {
        return compare_pieces(expected, actual, "\n", ignore_case, &Cursor::raw_line, never);
    }
    drop_byte_order_marks(expected, actual);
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
        return compare_tokens(expected, actual, comparison, close_enough);
    case CompareMode::unordered:
        return compare_unordered(expected, actual, ignore_case);
    default:
        return compare_pieces(expected, actual, "\n", ignore_case, &Cursor::line, never);
    }
}

std::string describe(const Difference& difference, std::string_view expected, std::string_view actual,
                     const Comparison& comparison) {
    constexpr std::size_t context = 30;
    constexpr std::size_t width = 80;
    const Piece wanted = difference.expected;
    const Piece got = difference.actual;
    const std::size_t line = got ? line_number(actual, offset_of(got, actual))
                                 : line_number(expected, offset_of(wanted, expected));
    if (comparison.mode == CompareMode::unordered) {
        if (!got) {
            return fmt::format("the line {} is missing", quote(wanted.value(), width));
        }
        return fmt::format("line {}: {} {}", line, quote(*got, width),
                           difference.is_repeat ? "comes once too often" : "was not expected");
    }
    // Long pieces are shown from shortly before the place where they part.
    const std::size_t column = common_prefix(wanted.value_or(""), got.value_or(""), comparison.ignore_case);
    const std::size_t from = column > 2 * context ? character_start(*wanted, column - context) : 0;
    const auto show = [&](Piece piece) -> std::string {
        if (!piece) {
            return "the end of the output";
        }
        return (from > 0 ? "..." : "") + quote(piece->substr(from), width);
    };
    return fmt::format("line {}: expected {}, got {}", line, show(wanted), show(got));
}

} // namespace usbox
