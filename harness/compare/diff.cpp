#include "harness/compare/diff.hpp"

#include "harness/compare/cursor.hpp"
#include "harness/compare/hex_diff.hpp"

#include <array>

namespace usbox {
namespace {

constexpr std::size_t lines_before = 2;
constexpr std::size_t lines_aligned = 16;
constexpr std::size_t most_rows = 8;
// Of a long line, in bytes.
constexpr std::size_t shown_before = 30;
constexpr std::size_t shown_in_all = 100;

struct Line {
    std::size_t number = 0;
    std::string_view text;
    const Comparison* comparison = nullptr;

    bool operator==(const Line& other) const { return !find_difference(text, other.text, *comparison); }
};

// One text's lines around a piece of it.
struct Window {
    Window(std::string_view whole, Piece piece, const Comparison& comparison) {
        const bool is_exact = comparison.mode == CompareMode::exact || comparison.exact_spaces;
        const std::size_t at = offset_of(piece, whole);
        const std::string_view text = is_exact || piece ? whole : without_trailing_space(whole);
        const std::size_t start = piece ? text.substr(0, at).rfind('\n') + 1 : text.size();
        const auto take = [&](Cursor& cursor) { return is_exact ? cursor.raw_line() : cursor.line(); };

        const bool follows_open_line = start > 0 && text[start - 1] != '\n';
        first = line_number(text, start) + (follows_open_line ? 1 : 0);
        for (std::size_t end = start; end > 0 && before.size() < lines_before;) {
            end = text.substr(0, end - 1).rfind('\n') + 1;
            Cursor cursor(text, end);
            before.push_back({.number = first - before.size() - 1, .text = take(cursor).value()});
        }
        Cursor cursor(is_exact ? text : without_trailing_space(text), start);
        for (Piece line; lines.size() < lines_aligned && (line = take(cursor));) {
            lines.push_back({.number = first + lines.size(), .text = *line, .comparison = &comparison});
        }
        lead = text.substr(start, piece ? at - start : 0);
    }

    std::size_t first = 1;
    std::vector<Line> before; // The nearest first.
    std::vector<Line> lines;
    std::string_view lead; // What precedes the piece on its line.
};

// `fault` lies within the line.
DiffLine show(const Line& line, std::string_view fault) {
    const std::size_t from = std::min(offset_of(fault, line.text), line.text.size());
    const std::size_t start = from > 2 * shown_before ? character_start(line.text, from - shown_before) : 0;
    std::size_t end = character_start(line.text, start + shown_in_all);
    const std::size_t to = std::min(from + fault.size(), end);
    const bool is_cut = end < line.text.size();
    if (!is_cut && end > to && line.text.ends_with('\n')) {
        --end;
    }
    const bool is_blank = trim(fault).empty();
    std::string marked;
    for (const char character : spelled_out(line.text.substr(from, to - from))) {
        marked += character == ' ' && is_blank ? "·" : std::string(1, character);
    }
    return {.number = line.number,
            .before = (start > 0 ? "..." : "") + spelled_out(line.text.substr(start, from - start)),
            .fault = marked,
            .after = spelled_out(line.text.substr(to, end - to)) + (is_cut ? "..." : "")};
}

DiffRow matching_row(const Line& expected, const Line& actual) {
    return {.expected = show(expected, expected.text.substr(0, 0)),
            .actual = show(actual, actual.text.substr(0, 0)),
            .matches = true};
}

// What is left of two lines without the start and the end that they share. A token is wrong as a whole.
std::pair<std::string_view, std::string_view> faults_in(const Line& expected, const Line& actual,
                                                        const Difference& difference) {
    std::string_view left = difference.expected.value_or(expected.text.substr(expected.text.size()));
    std::string_view right = difference.actual.value_or(actual.text.substr(actual.text.size()));
    if (const Comparison& comparison = *expected.comparison; comparison.mode != CompareMode::tokens) {
        const std::size_t shared = character_start(left, common_prefix(left, right, comparison.ignore_case));
        left.remove_prefix(shared);
        right.remove_prefix(shared);
        std::size_t tail = common_suffix(left, right);
        while (tail > 0 && character_start(left, left.size() - tail) != left.size() - tail) {
            --tail;
        }
        left.remove_suffix(tail);
        right.remove_suffix(tail);
    }
    return {left, right};
}

DiffRow differing_row(const Line* expected, const Line* actual, std::optional<Difference> difference = {}) {
    if (expected == nullptr || actual == nullptr) {
        const auto whole = [](const Line* line) {
            return line != nullptr ? std::optional(show(*line, line->text)) : std::nullopt;
        };
        return {.expected = whole(expected), .actual = whole(actual)};
    }
    difference =
        difference ? difference : find_difference(expected->text, actual->text, *expected->comparison);
    const auto [left, right] = faults_in(*expected, *actual, difference.value_or(Difference{}));
    return {.expected = show(*expected, left), .actual = show(*actual, right)};
}

// With the fewest lines changed, added and left out.
void align(const std::vector<Line>& expected, const std::vector<Line>& actual, std::vector<DiffRow>& rows) {
    // From each pair of lines to the end.
    std::array<std::array<std::size_t, lines_aligned + 1>, lines_aligned + 1> edits{};
    const auto if_paired = [&](std::size_t left, std::size_t right) {
        return edits[left + 1][right + 1] + (expected[left] == actual[right] ? 0 : 1);
    };
    for (std::size_t left = expected.size() + 1; left-- > 0;) {
        for (std::size_t right = actual.size() + 1; right-- > 0;) {
            edits[left][right] = left == expected.size() || right == actual.size()
                                     ? (expected.size() - left) + (actual.size() - right)
                                     : std::min({if_paired(left, right), edits[left + 1][right] + 1,
                                                 edits[left][right + 1] + 1});
        }
    }
    for (std::size_t left = 0, right = 0; left < expected.size() || right < actual.size();) {
        if (left < expected.size() && right < actual.size() && edits[left][right] == if_paired(left, right)) {
            const Line& wanted = expected[left++];
            const Line& got = actual[right++];
            rows.push_back(wanted == got ? matching_row(wanted, got) : differing_row(&wanted, &got));
        } else if (left < expected.size() && edits[left][right] == edits[left + 1][right] + 1) {
            rows.push_back(differing_row(&expected[left++], nullptr));
        } else {
            rows.push_back(differing_row(nullptr, &actual[right++]));
        }
    }
}

// Where one text's tokens run out in the middle of the other's line, its last line is the one to show.
void anchor_at_end(Piece& piece, std::string_view text, Piece other, std::string_view other_text) {
    const std::string_view before = other_text.substr(0, offset_of(other, other_text));
    const std::string_view words = without_trailing_space(text);
    if (!piece && !words.empty() && !trim(before.substr(before.rfind('\n') + 1)).empty()) {
        piece = words.substr(words.size());
    }
}

std::size_t characters_in(std::string_view text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, starts_character));
}

} // namespace

Diff diff_around(Difference difference, std::string_view expected, std::string_view actual,
                 const Comparison& comparison) {
    if (is_binary(expected)) {
        return hex_diff(offset_of(difference.expected, expected), offset_of(difference.actual, actual),
                        expected, actual);
    }
    if (comparison.mode != CompareMode::exact) {
        drop_byte_order_marks(expected, actual);
    }
    anchor_at_end(difference.actual, actual, difference.expected, expected);
    anchor_at_end(difference.expected, expected, difference.actual, actual);
    const Window wanted(expected, difference.expected, comparison);
    const Window got(actual, difference.actual, comparison);
    const Line* first_wanted = wanted.lines.empty() ? nullptr : wanted.lines.data();
    const Line* first_got = got.lines.empty() ? nullptr : got.lines.data();
    Diff diff{.line =
                  comparison.mode == CompareMode::unordered && !difference.actual ? wanted.first : got.first,
              .column = 1};
    if (first_wanted != nullptr && first_got != nullptr) {
        const std::string_view fault = faults_in(*first_wanted, *first_got, difference).second;
        diff.column += characters_in(first_got->text.substr(0, offset_of(fault, first_got->text)));
    } else {
        diff.column += characters_in(got.lead);
    }
    // Where order does not count, or tokens are laid out otherwise, neighbouring lines would mislead.
    if (comparison.mode == CompareMode::unordered || find_difference(wanted.lead, got.lead, comparison)) {
        diff.rows = {differing_row(first_wanted, first_got, difference)};
        return diff;
    }
    for (std::size_t index = std::min(wanted.before.size(), got.before.size()); index-- > 0;) {
        diff.rows.push_back(matching_row(wanted.before[index], got.before[index]));
    }
    align(wanted.lines, got.lines, diff.rows);
    diff.rows.resize(std::min(diff.rows.size(), most_rows));
    while (diff.rows.size() > 1 && diff.rows.back().matches && diff.rows[diff.rows.size() - 2].matches) {
        diff.rows.pop_back();
    }
    return diff;
}

} // namespace usbox
