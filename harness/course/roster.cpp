#include "harness/course/roster.hpp"

#include "harness/course/identity.hpp"
#include "harness/model/names.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/core.h>

namespace usbox {
namespace {

// What people and spreadsheets put in a cell that has no value.
bool stands_for_nothing(std::string_view text) {
    constexpr auto words =
        name_list("", "–", "—", "na", "nan", "none", "null", "nil", "nogroup", "noteam", "solo", "alone",
                  "individual", "unassigned", "tbd", "tba", "no", "false", "single", "self");
    return std::ranges::count(words, squeezed(text)) > 0;
}

// The header of the column with the groups, which need not be there.
std::string_view group_header(const Table& table) {
    for (const std::string_view header : name_list("group", "group name", "team", "team name")) {
        if (table.column(header)) {
            return header;
        }
    }
    return "group";
}

// Whether the header speaks of groups, other than of their size, and two students have the same value.
bool could_hold_groups(const Table& table, std::size_t column) {
    static const BytePattern groups(
        R"((?i)(?:.*[^a-z])?(?:lab|project)?(?:group|team)s?(?:[^a-z]*(?:name|id|number|no))?[^a-z]*)");
    if (!groups.match(table.header()[column].text)) {
        return false;
    }
    std::set<std::string> seen;
    return std::ranges::any_of(table.rows(), [&](const Row& row) {
        return !stands_for_nothing(row[column].text) && !seen.insert(group_key(row[column].text)).second;
    });
}

// To pass over the groups would leave members without their grades, and to guess them could share a
// section's.
void check_no_groups_are_missed(const Table& table, Diagnostics& diagnostics) {
    for (std::size_t column = 0; column < table.header().size(); ++column) {
        const Cell& cell = table.header()[column];
        const bool is_about_as_long = squeezed(cell.text).size() <= std::string_view("groups").size();
        const std::string correction = suggestion(cell.text, name_list("group"));
        if (could_hold_groups(table, column)) {
            diagnostics.error(
                cell.mark,
                fmt::format("the column {} may hold groups; if its members share a grade, call it group, "
                            "and if not, remove it",
                            quote(cell.text)));
        } else if (is_about_as_long && !correction.empty()) {
            diagnostics.error(cell.mark, fmt::format("unknown column {}{}", quote(cell.text), correction));
        }
    }
}

// To pass over late days would take penalties that they should have paid for.
void check_no_late_days_are_missed(const Table& table, Diagnostics& diagnostics) {
    static const BytePattern late_days(".*(?:late|slip|grace|free)(?:day|token).*");
    for (const Cell& cell : table.header()) {
        const std::string letters = squeezed(cell.text);
        const bool is_misspelt =
            letters.starts_with("lat") && !suggestion(letters, name_list("latedays")).empty();
        if (late_days.match(letters) || is_misspelt) {
            diagnostics.error(
                cell.mark, fmt::format("the column {} may hold late days; if they are those that are left, "
                                       "call it late_days, and if not, remove it",
                                       quote(cell.text)));
        }
    }
}

std::optional<int> read_late_days(const Table& table, const Row& row, Diagnostics& diagnostics) {
    constexpr std::uint64_t most_days = 999;
    if (!table.column("late_days")) {
        return std::nullopt;
    }
    const Cell cell = cell_called(table, row, "late_days");
    if (cell.text.empty()) {
        return 0;
    }
    const std::optional<Points> days = parse_cell_number(cell.text);
    const bool is_whole = days && days->numerator % days->denominator == 0;
    if (!is_whole || days->numerator / days->denominator > most_days) {
        diagnostics.error(cell.mark,
                          fmt::format("expected a whole number of late days, from 0 to {}, but found {}",
                                      most_days, quote(cell.text)));
        return 0;
    }
    return static_cast<int>(days->numerator / days->denominator);
}

void check_header(const Table& table, Diagnostics& diagnostics) {
    if (!table.column("id")) {
        diagnostics.fail(table.header().front().mark,
                         "there is no id column; call the one with the download's ids id");
    }
    std::vector<std::string_view> columns;
    for (const Cell& cell : table.header()) {
        columns.push_back(cell.text);
    }
    if (!table.column(group_header(table))) {
        check_no_groups_are_missed(table, diagnostics);
    }
    if (!table.column("late_days")) {
        check_no_late_days_are_missed(table, diagnostics);
    }
    table.check_columns(columns, diagnostics);
}

// A group 0 is the first of a series only if there are others as large.
void check_group_zero(std::span<const RosterLine> lines, Diagnostics& diagnostics) {
    std::map<std::string, std::size_t> sizes;
    for (const RosterLine& line : lines) {
        ++sizes[group_key(line.group)];
    }
    const std::size_t size = sizes["0"];
    sizes.erase("0");
    sizes.erase("");
    const bool is_the_largest =
        std::ranges::all_of(sizes, [&](const auto& other) { return other.second < size; });
    if (size > 1 && is_the_largest) {
        const auto first =
            std::ranges::find(lines, "0", [](const RosterLine& line) { return group_key(line.group); });
        diagnostics.error(first->mark,
                          "the group 0 could stand for no group; empty those cells, or rename the group");
    }
}

} // namespace

Cell cell_called(const Table& table, const Row& row, std::string_view name) {
    const std::optional<std::size_t> column = table.column(name);
    if (!column) {
        return {.mark = row.front().mark};
    }
    Cell cell = row[*column];
    cell.text = visible_line(cell.text);
    return cell;
}

void check_unique_ids(const Table& table, std::string_view name, Diagnostics& diagnostics) {
    std::map<std::string, std::size_t> first_lines;
    for (const Row& row : table.rows()) {
        const Cell id = cell_called(table, row, name);
        const auto [first, is_new] = first_lines.emplace(id_key(id.text), id.mark.line + 1);
        if (!is_new && !squeezed(id.text).empty()) {
            diagnostics.error(id.mark, fmt::format("the {} {} is repeated; it is first on line {}", name,
                                                   quote(id.text), first->second));
        }
    }
}

std::vector<RosterLine> read_roster(const Table& table) {
    Diagnostics diagnostics = table.diagnostics();
    check_header(table, diagnostics);
    check_unique_ids(table, "id", diagnostics);
    check_unique_ids(table, "gradebook_id", diagnostics);
    const std::string_view groups = group_header(table);
    std::vector<RosterLine> lines;
    for (const Row& row : table.rows()) {
        const Cell id = cell_called(table, row, "id");
        RosterLine line{.id = id.text,
                        .name = cell_called(table, row, "name").text,
                        .gradebook_id = cell_called(table, row, "gradebook_id").text,
                        .group = cell_called(table, row, groups).text,
                        .late_days = read_late_days(table, row, diagnostics),
                        .mark = id.mark};
        if (line.id.empty()) {
            diagnostics.error(id.mark, "this row has no id");
        }
        if (squeezed(line.gradebook_id).empty()) {
            line.gradebook_id.clear();
        }
        if (stands_for_nothing(line.group)) {
            line.group.clear();
        }
        lines.push_back(std::move(line));
    }
    check_group_zero(lines, diagnostics);
    diagnostics.raise();
    return lines;
}

} // namespace usbox
