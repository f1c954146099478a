#include "harness/compare/tolerance.hpp"

#include "harness/text/digits.hpp"
#include "harness/text/numbers.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace usbox {
namespace {

// Whether two tokens are within the tolerance. Nothing if either is no number, or if `Number` is too coarse
// to tell.
template <typename Number>
std::optional<bool> within(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    const auto wanted = parse_decimal<Number>(expected);
    const auto got = parse_decimal<Number>(actual);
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
    if constexpr (std::is_same_v<Number, long double>) {
        return true;
    } else {
        return std::nullopt;
    }
}

// Nothing if either is no number.
std::optional<bool> are_close(std::string_view expected, std::string_view actual,
                              const Comparison& comparison) {
    if (const auto quick = within<double>(expected, actual, comparison)) {
        return quick;
    }
    return within<long double>(expected, actual, comparison);
}

bool is_in_word(char character) {
    const char lower = ascii_lower(character);
    return is_digit(character) || (lower >= 'a' && lower <= 'z') || character == '_';
}

bool is_sign(char character) {
    return character == '-' || character == '+';
}

bool is_joiner(char character) {
    return character == '-' || character == '/' || character == ':';
}

std::string_view without_sign(std::string_view part) {
    if (!part.empty() && is_sign(part.front())) {
        part.remove_prefix(1);
    }
    return part;
}

// Takes a token apart into words, which may be numbers, and single characters of punctuation.
class Parts {
public:
    explicit Parts(std::string_view token) : token_(token) {}

    // Empty at the end.
    std::string_view next() {
        const std::size_t start = end_;
        last_start_ = start;
        // After a word, as in "3-4", it is a dash.
        const bool may_be_signed = start == 0 || !is_in_word(token_[start - 1]);
        if (may_be_signed && is_sign(at(end_)) && starts_digits(end_ + 1)) {
            ++end_;
        }
        while (continues_word(start)) {
            ++end_;
        }
        if (end_ == start && start < token_.size()) {
            ++end_;
        }
        return token_.substr(start, end_ - start);
    }

    // Whether the last part was a field of something like a date, a time or a ratio.
    [[nodiscard]] bool gave_a_field() const {
        const std::string_view part = token_.substr(last_start_, end_ - last_start_);
        const bool is_joined_before = last_start_ >= 2 && is_digit(at(last_start_)) &&
                                      is_joiner(at(last_start_ - 1)) && is_digit(at(last_start_ - 2));
        const bool is_joined_after = is_joiner(at(end_)) && is_digit(at(end_ + 1));
        return (is_joined_before || is_joined_after) && std::ranges::all_of(without_sign(part), is_digit);
    }

private:
    [[nodiscard]] char at(std::size_t index) const { return index < token_.size() ? token_[index] : '\0'; }

    [[nodiscard]] bool starts_digits(std::size_t index) const {
        return is_digit(at(index)) || (at(index) == '.' && is_digit(at(index + 1)));
    }

    [[nodiscard]] bool continues_word(std::size_t start) const {
        const bool follows_exponent_mark =
            end_ >= start + 2 && ascii_lower(at(end_ - 1)) == 'e' && is_digit(at(end_ - 2));
        const bool signs_exponent = follows_exponent_mark && is_sign(at(end_)) && is_digit(at(end_ + 1));
        return is_in_word(at(end_)) || starts_digits(end_) || signs_exponent;
    }

    std::string_view token_;
    std::size_t last_start_ = 0;
    std::size_t end_ = 0;
};

std::string_view before_point(std::string_view part) {
    return without_sign(part.substr(0, part.find('.')));
}

bool has_leading_zero(std::string_view part) {
    part = without_sign(part);
    return part.size() > 1 && part[0] == '0' && is_digit(part[1]);
}

bool parts_are_equal(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    return expected == actual || (comparison.ignore_case && ascii_lower(expected) == ascii_lower(actual));
}

bool parts_are_close(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    if (has_leading_zero(expected) || has_leading_zero(actual)) {
        const bool is_fraction = expected.find('.') != std::string_view::npos;
        if (!is_fraction || before_point(expected).size() != before_point(actual).size()) {
            return false;
        }
    }
    return are_close(expected, actual, comparison).value_or(false);
}

bool all_parts_match(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    Parts wanted(expected);
    Parts got(actual);
    while (true) {
        const std::string_view part = wanted.next();
        const std::string_view other = got.next();
        const bool matches = parts_are_equal(part, other, comparison) ||
                             (!wanted.gave_a_field() && parts_are_close(part, other, comparison));
        if (!matches) {
            return false;
        }
        if (part.empty()) {
            return true;
        }
    }
}

} // namespace

bool within_tolerance(std::string_view expected, std::string_view actual, const Comparison& comparison) {
    if (!comparison.absolute_tolerance && !comparison.relative_tolerance) {
        return false;
    }
    if (const auto close = are_close(expected, actual, comparison)) {
        return *close;
    }
    return !comparison.whole_tokens_only && all_parts_match(expected, actual, comparison);
}

} // namespace usbox
