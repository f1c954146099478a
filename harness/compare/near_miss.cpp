#include "harness/compare/near_miss.hpp"

#include "harness/compare/cursor.hpp"
#include "harness/text/numbers.hpp"

#include <cmath>

#include <fmt/core.h>

namespace usbox {
namespace {

// Bounds a search that goes from difference to difference, and may read one long line again at each.
class Patience {
public:
    bool lasts(std::size_t bytes_read) {
        spent_ += 64 + bytes_read;
        return spent_ < std::size_t{128} << 20;
    }

private:
    std::size_t spent_ = 0;
};

bool same_but_for_spaces(std::string_view left, std::string_view right, bool ignore_case) {
    while (true) {
        const std::size_t shared = common_prefix(left, right, ignore_case);
        const std::size_t left_end = past_spaces(left, shared);
        const std::size_t right_end = past_spaces(right, shared);
        left.remove_prefix(left_end);
        right.remove_prefix(right_end);
        if (left_end == shared && right_end == shared) {
            return left.empty() && right.empty();
        }
    }
}

// The same for any order of the same lines.
std::size_t sum_of_lines(std::string_view text) {
    std::size_t sum = 0;
    for (Cursor cursor(text); const Piece line = cursor.line();) {
        sum += std::hash<std::string_view>()(*line);
    }
    return sum;
}

// How much of a line is a prompt or a label, such as "Enter n: ", before the line that was wanted.
std::size_t prompt_in(std::string_view line, std::string_view wanted) {
    if (wanted.empty() || !line.ends_with(wanted)) {
        return 0;
    }
    const std::size_t size = line.size() - wanted.size();
    const std::string_view prompt = without_trailing_space(line.substr(0, size));
    return prompt.find_last_of(":?>=") == prompt.size() - 1 && !prompt.empty() ? size : 0;
}

struct Surplus {
    std::size_t count = 0;
    std::string_view first;
    bool starts_with_prompt = false;
};

// What `more` has beside all of `less`. Nothing if it lacks some of that.
std::optional<Surplus> surplus_of(std::string_view more, std::string_view less,
                                  const Comparison& comparison) {
    Surplus surplus;
    Patience patience;
    while (const auto difference = find_difference(less, more, comparison)) {
        if (!difference->actual) {
            return std::nullopt;
        }
        less.remove_prefix(offset_of(difference->expected, less));
        more.remove_prefix(offset_of(difference->actual, more));
        if (!patience.lasts(Cursor(less).raw_line().value_or("").size())) {
            return std::nullopt;
        }
        const std::string_view line = Cursor(more).raw_line().value();
        const std::string_view wanted = Cursor(less.substr(0, line.size())).line().value_or("");
        const std::size_t prompt = prompt_in(without_trailing_space(line), wanted);
        if (surplus.count++ == 0) {
            surplus.first = prompt > 0 ? line.substr(0, prompt) : without_trailing_space(line);
            surplus.starts_with_prompt = prompt > 0;
        }
        more.remove_prefix(prompt > 0 ? prompt : line.size());
    }
    return surplus.count > 0 ? std::optional(surplus) : std::nullopt;
}

// Takes off what two tokens share around a number, as in "x=1.5,".
void strip_labels(std::string_view& left, std::string_view& right) {
    const auto is_shared_label = [](char one, char other, std::string_view numeric) {
        return one == other && numeric.find(one) == std::string_view::npos;
    };
    while (!left.empty() && !right.empty() && is_shared_label(left.front(), right.front(), "0123456789+-.")) {
        left.remove_prefix(1);
        right.remove_prefix(1);
    }
    while (!left.empty() && !right.empty() && is_shared_label(left.back(), right.back(), "0123456789")) {
        left.remove_suffix(1);
        right.remove_suffix(1);
    }
}

// Each gives its cause, or nothing.
class Causes {
public:
    Causes(const Difference& difference, std::string_view expected, std::string_view actual,
           Comparison comparison)
        : difference_(difference), expected_(without_trailing_space(expected)),
          actual_(without_trailing_space(actual)), comparison_(std::move(comparison)),
          ends_a_line_(actual.ends_with('\n')) {
        if (comparison_.mode == CompareMode::exact) {
            comparison_.mode = CompareMode::lines;
        }
        comparison_.exact_spaces = false;
    }

    [[nodiscard]] std::string spacing_or_case() const {
        if (same_but_for_spaces(expected_, actual_, comparison_.ignore_case)) {
            const std::string_view left = difference_.expected.value_or("");
            const std::string_view right = difference_.actual.value_or("");
            if (left.ends_with("\r\n") != right.ends_with("\r\n") && left.ends_with('\n') &&
                right.ends_with('\n')) {
                return "only whitespace differs: the line endings are CRLF in one and LF in the other";
            }
            if (comparison_.mode == CompareMode::tokens && find_difference(expected_, actual_, comparison_)) {
                return "only whitespace differs, but it joins or splits words or numbers";
            }
            return expected_ == actual_ ? "only whitespace differs, at the very end"
                                        : "only whitespace differs";
        }
        Comparison caseless = comparison_;
        caseless.ignore_case = true;
        if (!comparison_.ignore_case && !find_difference(expected_, actual_, caseless)) {
            return "only letter case differs";
        }
        return same_but_for_spaces(expected_, actual_, true) ? "only whitespace and letter case differ" : "";
    }

    [[nodiscard]] std::string cut_short() const {
        if (actual_.empty()) {
            return "the output is empty";
        }
        const std::string_view wanted = without_trailing_space(difference_.expected.value_or(""));
        const std::string_view got = without_trailing_space(difference_.actual.value_or(""));
        const bool is_last_and_partial =
            got.end() == actual_.end() && wanted.size() > got.size() && wanted.starts_with(got);
        // 12 for 123 is another number, unless the output breaks off there and more was to follow.
        const bool breaks_off = is_last_and_partial && (is_space(wanted[got.size()]) ||
                                                        (!ends_a_line_ && wanted.end() != expected_.end()));
        if (is_unordered() || (difference_.actual && !breaks_off)) {
            return "";
        }
        const std::size_t lines = line_number(expected_, expected_.size());
        const std::size_t printed = line_number(actual_, actual_.size());
        return fmt::format("the output is cut short: it is right as far as it goes{}",
                           printed < lines ? fmt::format(", to line {} of {}", printed, lines) : "");
    }

    [[nodiscard]] std::string other_order() const {
        return sum_of_lines(expected_) == sum_of_lines(actual_) ? "the right lines, but in another order"
                                                                : "";
    }

    [[nodiscard]] std::string extra_text() const {
        const auto extra =
            expected_.empty() || is_unordered() ? std::nullopt : surplus_of(actual_, expected_, comparison_);
        if (!extra) {
            return "";
        }
        const char* kind = comparison_.mode == CompareMode::tokens
                               ? "extra text, such as a prompt or debug line"
                               : "an extra line, such as a prompt or debug line";
        return fmt::format("what was expected is there, but with {}: {}{}",
                           extra->starts_with_prompt ? "an extra prompt or label" : kind,
                           quote(extra->first, 40),
                           extra->count > 1 ? fmt::format(", and {} more", extra->count - 1) : "");
    }

    [[nodiscard]] std::string missing_text() const {
        const auto lacking = is_unordered() ? std::nullopt : surplus_of(expected_, actual_, comparison_);
        if (!lacking) {
            return "";
        }
        return fmt::format("right but for the missing {}{}", quote(lacking->first, 40),
                           lacking->count > 1 ? fmt::format(", and {} more", lacking->count - 1) : "");
    }

    [[nodiscard]] std::string other_numbers() const {
        constexpr std::size_t trusted_digits = 16;
        constexpr double exact_below = 1e15;
        Comparison by_tokens = comparison_;
        by_tokens.mode = CompareMode::tokens;
        std::string_view left = expected_;
        std::string_view right = actual_;
        std::size_t count = 0;
        double worst = 0;
        double worst_share = 0;
        Patience patience;
        while (const auto difference =
                   is_unordered() ? std::nullopt : find_difference(left, right, by_tokens)) {
            std::string_view wanted = difference->expected.value_or("");
            std::string_view got = difference->actual.value_or("");
            left.remove_prefix(offset_of(difference->expected, left) + wanted.size());
            right.remove_prefix(offset_of(difference->actual, right) + got.size());
            strip_labels(wanted, got);
            const auto one = parse_decimal(wanted);
            const auto other = parse_decimal(got);
            if (!one || !other || !patience.lasts(wanted.size() + got.size()) ||
                std::max(std::abs(*one), std::abs(*other)) > exact_below ||
                (one == other && std::min(wanted.size(), got.size()) >= trusted_digits)) {
                return "";
            }
            ++count;
            worst = std::max(worst, std::abs(*other - *one));
            worst_share = *one != 0 ? std::max(worst_share, std::abs(*other / *one - 1)) : worst_share;
        }
        if (count == 0 || worst == 0) {
            return count == 0 ? "" : "the numbers are right, but written in another format";
        }
        return fmt::format(
            "{} off by {}{}{}", count == 1 ? "one number is" : fmt::format("{} numbers are", count),
            count == 1 ? "" : "up to ",
            worst >= 100 ? fmt::format("{:.0f}", worst) : fmt::format("{:.3g}", worst),
            worst_share > 0 && worst_share < 0.1 ? fmt::format(" (relative error {:.2g})", worst_share) : "");
    }

    // A curly quote or a no-break space looks right on the screen.
    [[nodiscard]] std::string odd_character() const {
        const std::string_view left = difference_.expected.value_or("");
        const std::string_view right = difference_.actual.value_or("");
        const std::size_t at = common_prefix(left, right, comparison_.ignore_case);
        const auto is_plain = [at](std::string_view text) {
            return at >= text.size() || is_space(text[at]) || (text[at] >= ' ' && text[at] <= '~');
        };
        if (is_plain(left) == is_plain(right) ||
            2 * (at + common_suffix(left, right)) < std::max(left.size(), right.size())) {
            return "";
        }
        return fmt::format("at the first difference, the {} has the special character {}",
                           is_plain(left) ? "output" : "expected text",
                           code_point_name((is_plain(left) ? right : left).substr(at)));
    }

private:
    [[nodiscard]] bool is_unordered() const { return comparison_.mode == CompareMode::unordered; }

    const Difference& difference_;
    std::string_view expected_;
    std::string_view actual_;
    Comparison comparison_;
    bool ends_a_line_;
};

} // namespace

std::string near_miss(const Difference& difference, std::string_view expected, std::string_view actual,
                      const Comparison& comparison) {
    if (comparison.mode != CompareMode::exact) {
        drop_byte_order_marks(expected, actual);
    } else if (expected.starts_with(byte_order_mark) && !actual.starts_with(byte_order_mark)) {
        return "the expected text starts with a byte order mark, which compare: exact counts";
    }
    const Causes causes(difference, expected, actual, comparison);
    for (const auto cause :
         {&Causes::spacing_or_case, &Causes::cut_short, &Causes::other_order, &Causes::extra_text,
          &Causes::missing_text, &Causes::other_numbers, &Causes::odd_character}) {
        if (std::string hint = (causes.*cause)(); !hint.empty()) {
            return hint;
        }
    }
    return "";
}

} // namespace usbox
