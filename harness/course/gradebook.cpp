#include "harness/course/gradebook.hpp"

#include "harness/course/rulings.hpp"
#include "harness/model/names.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usbox {
namespace {

// Where several columns hold the same ids, the first of these is taken.
constexpr auto id_headers =
    name_list("id", "identifier", "username", "orgdefinedid", "studentid", "sid", "sisuserid", "sisloginid",
              "idnumber", "userid", "login", "email", "emailaddress");
constexpr auto grade_headers = name_list("grade", "score", "points", "mark");

// How each LMS dresses an assignment's title: Canvas, Blackboard, Brightspace.
const std::array<BytePattern, 3>& assignment_headers() {
    static const std::array patterns{
        BytePattern(R"((?P<title>.+) \(\d+\))"),
        BytePattern(R"((?P<title>.+?) ?(?:\[[^\]:]*: (?:up to )?(?P<possible>[\d.,]+)[^\]]*\])? ?\|\d+)"),
        BytePattern(R"((?P<title>.+) Points Grade(?: <.*?(?:MaxPoints:(?P<possible>[\d.,]+).*)?>)?)")};
    return patterns;
}

std::optional<std::map<std::string, std::string>> parse_header(std::string_view header) {
    for (const BytePattern& pattern : assignment_headers()) {
        if (auto groups = pattern.match(header)) {
            return groups;
        }
    }
    return std::nullopt;
}

std::string title_of(const std::string& header) {
    auto groups = parse_header(header);
    return groups ? (*groups)["title"] : header;
}

// The key of each row. Moodle writes "Participant 123", in the site's language.
std::vector<std::string> keys_in(const Table& table, Gradebook::IdColumn column) {
    static const BytePattern participant(R"([^\d]{3,}(?P<number>\d+))");
    std::vector<std::string> keys;
    for (const Row& row : table.rows()) {
        const std::string& text = row[column.index].text;
        auto groups = column.numbered ? participant.match(text) : std::nullopt;
        keys.push_back(id_key(visible_line(groups ? (*groups)["number"] : text)));
    }
    return keys;
}

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 200;
    return fmt::format("{}{}", fmt::join(std::span(names).first(std::min(names.size(), most)), ", "),
                       names.size() > most ? " and more" : "");
}

} // namespace

Gradebook::Gradebook(Table table, std::span<const std::string> ids, const std::optional<std::string>& column,
                     std::string_view suite)
    : table_(std::move(table)) {
    find_ids(ids);
    find_column(column, suite);
    possible_ = find_points_possible();
}

void Gradebook::find_ids(std::span<const std::string> ids) {
    std::set<std::string> wanted;
    std::ranges::transform(ids, std::inserter(wanted, wanted.end()), id_key);
    // Small ids could be mistaken for marks, so a column that has no known header must be the first.
    std::vector<IdColumn> candidates;
    for (const std::string_view header : id_headers) {
        if (const auto column = table_.column(header)) {
            candidates.push_back({.index = *column});
        }
    }
    candidates.insert(candidates.end(), {{.index = 0}, {.index = 0, .numbered = true}});
    const auto matches = [&](IdColumn column) {
        return std::ranges::count_if(keys_in(table_, column),
                                     [&](const std::string& key) { return wanted.contains(key); });
    };
    id_column_ = std::ranges::max(candidates, {}, matches);
    Diagnostics diagnostics = table_.diagnostics();
    if (matches(id_column_) == 0) {
        diagnostics.fail(
            table_.header().front().mark,
            fmt::format("no column of ids has a submission's id, such as {}; map them with --roster, "
                        "which has the columns id and gradebook_id",
                        quote(ids.front())));
    }
    const std::vector<std::string> keys = keys_in(table_, id_column_);
    std::set<std::string_view> seen;
    for (std::size_t row = 0; row < keys.size(); ++row) {
        const Cell& cell = table_.rows()[row][id_column_.index];
        if (wanted.contains(keys[row]) && !seen.insert(keys[row]).second) {
            diagnostics.error(cell.mark, fmt::format("the id {} is repeated", quote(cell.text)));
        }
    }
    diagnostics.raise();
}

std::vector<std::size_t> Gradebook::assignment_columns() const {
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table_.header().size(); ++column) {
        const std::string& header = table_.header()[column].text;
        const std::string title = squeezed(title_of(header));
        if (column != id_column_.index &&
            (parse_header(header) || std::ranges::count(grade_headers, title) > 0) && title != "total" &&
            title != "weightedtotal") {
            columns.push_back(column);
        }
    }
    return columns;
}

void Gradebook::find_column(const std::optional<std::string>& wanted, std::string_view suite) {
    const Row& header = table_.header();
    const auto columns_where = [&](auto holds) {
        std::vector<std::size_t> columns;
        for (std::size_t column = 0; column < header.size(); ++column) {
            if (column != id_column_.index && holds(header[column].text)) {
                columns.push_back(column);
            }
        }
        return columns;
    };
    const std::string name = squeezed(wanted.value_or(std::string(suite)));
    std::vector<std::size_t> found = columns_where([&](const std::string& text) { return text == wanted; });
    if (found.empty()) {
        found = columns_where([&](const std::string& text) {
            return squeezed(text) == name || squeezed(title_of(text)) == name;
        });
    }
    if (found.empty() && !wanted) {
        found = assignment_columns();
    }
    if (found.size() == 1) {
        column_ = found.front();
        return;
    }
    const bool several = !found.empty();
    found = several ? found : assignment_columns();
    std::vector<std::string> names;
    for (const std::size_t column :
         found.empty() ? columns_where([](const std::string& text) { return !text.empty(); }) : found) {
        names.push_back(quote(header[column].text));
    }
    const std::string problem =
        wanted ? fmt::format("{} column is called {}", several ? "more than one" : "no", quote(*wanted))
               : "it is not clear which column is for this suite";
    table_.diagnostics().fail(header.front().mark, fmt::format("{}; choose one with --gradebook-column: {}",
                                                               problem, listed(names)));
}

std::optional<Points> Gradebook::find_points_possible() const {
    if (auto groups = parse_header(table_.header()[column_].text); groups && !(*groups)["possible"].empty()) {
        return parse_cell_number((*groups)["possible"]);
    }
    // Canvas has a row for them, with no id, above the students.
    for (const Row& row : table_.rows()) {
        const auto possible = parse_cell_number(row[column_].text);
        if (squeezed(row.front().text) == "pointspossible" ||
            (row[id_column_.index].text.empty() && possible && parse_header(table_.header()[column_].text))) {
            return possible;
        }
        if (!row[id_column_.index].text.empty()) {
            break;
        }
    }
    // Moodle has a column, after the grade's.
    const auto maximum = id_column_.numbered ? column_ + 1 : table_.column("maximum grade");
    return maximum && *maximum < table_.header().size()
               ? parse_cell_number(table_.rows().front()[*maximum].text)
               : std::nullopt;
}

bool Gradebook::has_decimal_comma() const {
    // Canvas groups thousands too, so only a mark before one or two closing digits tells.
    static const BytePattern decimal(R"([\d.,]*\d(?P<mark>[.,])\d\d?)");
    for (const Row& row : table_.rows()) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool holds_marks = column >= column_ || (column < table_.header().size() &&
                                                           parse_header(table_.header()[column].text));
            if (auto groups = holds_marks && !row[column].text.empty() ? decimal.match(row[column].text)
                                                                       : std::nullopt) {
                return (*groups)["mark"] == ",";
            }
        }
    }
    return table_.separator() == ';';
}

std::vector<std::string> Gradebook::ids() const {
    std::vector<std::string> keys = keys_in(table_, id_column_);
    std::erase(keys, "");
    return keys;
}

void Gradebook::refuse(const std::string& reason) const {
    const Cell& header = table_.header()[column_];
    table_.diagnostics().fail(header.mark, fmt::format("the column {} {}", quote(header.text), reason));
}

std::string Gradebook::filled_in(std::span<const Sheet> sheets, std::vector<std::string>& notes) const {
    std::map<std::string, const Sheet*> unplaced;
    for (const Sheet& sheet : sheets) {
        unplaced.emplace(id_key(sheet.gradebook_id), &sheet);
    }
    const std::vector<std::string> keys = keys_in(table_, id_column_);
    const char decimal_mark = has_decimal_comma() ? ',' : '.';
    std::map<std::size_t, std::string> texts;
    std::vector<std::string> absent;
    std::vector<std::string> held;
    for (std::size_t row = 0; row < keys.size(); ++row) {
        const auto found = unplaced.extract(keys[row]);
        if (found.empty() && !keys[row].empty()) {
            absent.push_back(visible_line(table_.rows()[row][id_column_.index].text));
        } else if (const auto score = found.empty() ? std::nullopt : found.mapped()->grade.scaled_score) {
            std::ranges::replace(texts[row] = fmt::format("{}", *score), '.', decimal_mark);
        } else if (!found.empty()) {
            held.push_back(found.mapped()->id);
        }
    }
    std::vector<std::string> unknown;
    std::ranges::transform(unplaced, std::back_inserter(unknown),
                           [](const auto& item) { return item.second->id; });
    notes.push_back(fmt::format("gradebook.csv has {} in the column {}", counted(texts.size(), "grade"),
                                quote(table_.header()[column_].text)));
    for (const auto& [names, meaning] :
         {std::pair(&absent, "in the gradebook without a submission, so left as they were"),
          {&held, "waiting for review, so left as they were in the gradebook"},
          {&unknown, "graded, but not in the gradebook"}}) {
        if (!names->empty()) {
            notes.push_back(fmt::format("{}: {}", meaning, listed(*names)));
        }
    }
    return table_.with_cells(column_, texts);
}

} // namespace usbox
