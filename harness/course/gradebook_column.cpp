#include "harness/course/gradebook_column.hpp"

#include "harness/model/names.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

struct Header {
    std::string title;
    std::string possible;
    bool is_an_assignments = false;
};

Header parse_header(const std::string& text) {
    // How each LMS dresses an assignment's title: Canvas, Blackboard, Brightspace.
    static const std::array patterns{
        BytePattern(R"((?P<title>.+) \(\d+\))"),
        BytePattern(R"((?i)(?P<title>.+?) ?(?:\[[^\]:]*: (?:up to )?)"
                    R"((?P<possible>[\d.,]+(?:(?:[ ']|\xc2\xa0|\xe2\x80\xaf)\d[\d.,]*)?)[^\]]*\])? ?\|\d+)"),
        BytePattern(R"((?i)(?P<title>.+) Points Grade(?: <.*?(?:MaxPoints:(?P<possible>[\d.,]+).*)?>)?)")};
    for (const BytePattern& pattern : patterns) {
        if (auto parts = pattern.match(text)) {
            return {.title = parts->at("title"), .possible = (*parts)["possible"], .is_an_assignments = true};
        }
    }
    return {.title = text};
}

// Such a title names no assignment, so its column is for whichever one the export was made for.
bool is_generic(const std::string& title) {
    return std::ranges::count(name_list("grade", "score", "points", "mark"), squeezed(title)) > 0;
}

bool could_take_grades(const std::string& text) {
    const Header header = parse_header(text);
    const bool is_a_total =
        std::ranges::count(name_list("total", "weightedtotal"), squeezed(header.title)) > 0;
    return (header.is_an_assignments || is_generic(header.title)) && !is_a_total;
}

template <typename Predicate>
std::vector<std::size_t> columns_where(const Table& table, IdColumn ids, const Predicate& holds) {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        if (column != ids.index && holds(table.header()[column].text)) {
            columns.push_back(column);
        }
    }
    return columns;
}

// As `squeezed`, but runs of digits stay apart: "Lab 1.1" is "lab 1-1", and is not "Lab 11".
std::string title_key(std::string_view title) {
    const auto is_digit = [](char byte) { return byte >= '0' && byte <= '9'; };
    std::string key;
    char previous = ' ';
    for (const char byte : title) {
        const bool starts_a_number = is_digit(byte) && !is_digit(previous);
        if (starts_a_number && !key.empty() && is_digit(key.back())) {
            key += '.';
        }
        key += squeezed({&byte, 1});
        previous = byte;
    }
    return key;
}

std::vector<std::size_t> columns_called(const Table& table, IdColumn ids, std::string_view name) {
    auto exact = columns_where(table, ids, [&](const std::string& text) { return text == name; });
    if (!exact.empty()) {
        return exact;
    }
    // The LMS's own number counts only if `name` has one too, since "Lab 1 (1)" is not "Lab 1.1".
    const bool is_a_whole_header = parse_header(std::string(name)).is_an_assignments;
    return columns_where(table, ids, [&, key = title_key(name)](const std::string& text) {
        return title_key(parse_header(text).title) == key || (is_a_whole_header && title_key(text) == key);
    });
}

[[noreturn]] void ask_for_column(const Table& table, IdColumn ids, const std::optional<std::string>& wanted,
                                 std::vector<std::size_t> choices) {
    std::string problem = "it is not clear which column is for this suite";
    if (wanted) {
        problem =
            fmt::format("{} column is called {}", choices.empty() ? "no" : "more than one", quote(*wanted));
    }
    if (choices.empty()) {
        choices = columns_where(table, ids, could_take_grades);
    }
    if (choices.empty()) {
        choices = columns_where(table, ids, [](const std::string& text) { return !text.empty(); });
    }
    constexpr std::size_t most_named = 200;
    choices.resize(std::min(choices.size(), most_named));
    std::vector<std::string> names;
    names.reserve(choices.size());
    for (const std::size_t column : choices) {
        names.push_back(quote(table.header()[column].text));
    }
    table.diagnostics().fail(
        table.header().front().mark,
        fmt::format("{}; choose one with --gradebook-column: {}", problem, fmt::join(names, ", ")));
}

// Nothing if no number shows it.
std::optional<char> decimal_mark_in(const Table& table, std::size_t grades) {
    // Canvas groups thousands too, so only a mark before one or two closing digits tells.
    static const BytePattern decimal(R"([\d.,]*\d(?P<mark>[.,])\d\d?)");
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        if (column >= grades || parse_header(table.header()[column].text).is_an_assignments) {
            columns.push_back(column);
        }
    }
    for (const Row& row : table.rows()) {
        for (const std::size_t column : columns) {
            if (auto parts = decimal.match(row[column].text)) {
                return parts->at("mark").front();
            }
        }
    }
    return std::nullopt;
}

// Its text is empty if the export does not say.
Cell points_possible_of(const Table& table, IdColumn ids, std::size_t column) {
    const Header header = parse_header(table.header()[column].text);
    if (!header.possible.empty()) {
        return {.text = header.possible, .mark = table.header()[column].mark};
    }
    // Canvas has a row for them, with no id, among those above the students.
    for (const Row& row : table.rows()) {
        if (squeezed(row.front().text) == "pointspossible") {
            return row[column];
        }
        if (!row[ids.index].text.empty()) {
            break;
        }
        if (header.is_an_assignments && parse_grouped_number(row[column].text, '.')) {
            return row[column];
        }
    }
    // Moodle has a column, after the grade's.
    std::optional<std::size_t> maximum = table.column("maximum grade");
    if (!maximum && ids.is_numbered && column + 1 < table.header().size()) {
        maximum = column + 1;
    }
    if (!maximum || table.rows().empty()) {
        return {};
    }
    return table.rows().front()[*maximum];
}

} // namespace

std::optional<Points> parse_grouped_number(std::string_view text, char decimal_mark) {
    static const BytePattern by_commas(R"([1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?)");
    static const BytePattern by_points(R"([1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?)");
    std::string number(text);
    if (by_commas.match(text)) {
        std::erase(number, ',');
    } else if (by_points.match(text) && (decimal_mark == ',' || !parse_points(text))) {
        std::erase(number, '.');
    }
    for (const std::string_view space : {" ", "'", "\u00a0", "\u202f"}) {
        if (const std::size_t place = number.find(space); place != std::string::npos) {
            number.erase(place, space.size());
        }
    }
    return parse_cell_number(number);
}

GradeColumn find_grade_column(const Table& table, IdColumn ids, const std::optional<std::string>& wanted,
                              std::string_view suite) {
    std::vector<std::size_t> found = columns_called(table, ids, wanted.value_or(std::string(suite)));
    const bool is_named = !found.empty();
    if (!is_named && !wanted) {
        found = columns_where(table, ids, could_take_grades);
    }
    if (found.size() != 1) {
        ask_for_column(table, ids, wanted, std::move(found));
    }

    GradeColumn column{.index = found.front()};
    column.title = parse_header(table.header()[column.index].text).title;
    column.is_guessed = !is_named && !is_generic(column.title);
    const std::optional<char> mark = decimal_mark_in(table, column.index);
    column.decimal_mark = mark.value_or(table.separator() == ';' ? ',' : '.');

    const Cell possible = points_possible_of(table, ids, column.index);
    column.possible = parse_grouped_number(possible.text, column.decimal_mark);
    const bool has_two_meanings =
        parse_grouped_number(possible.text, '.') != parse_grouped_number(possible.text, ',');
    if (has_two_meanings && !mark) {
        table.diagnostics().fail(
            possible.mark, fmt::format("the point in {} could mark thousands or decimals; write it without",
                                       quote(possible.text)));
    }
    return column;
}

} // namespace usbox
