#include "harness/course/gradebook_rows.hpp"

#include "harness/course/gradebook_worksheet.hpp"
#include "harness/course/identity.hpp"
#include "harness/model/names.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

using Column = std::optional<std::size_t>;

Column first_column(const Table& table, std::span<const std::string_view> headers) {
    for (const std::string_view header : headers) {
        if (const Column column = table.column(header)) {
            return column;
        }
    }
    return std::nullopt;
}

std::string text_in(const Row& row, Column column) {
    return column ? visible_line(row[*column].text) : "";
}

// The columns of a Moodle worksheet are known by their places too, since its headers are translated.
struct Columns {
    Column name;
    Column last_name;
    Column team;
    Column submitted;
    Column status;
    Column can_change;
};

Column find_team_column(const Table& table, Column names, std::span<const Origin> submissions) {
    std::set<std::string> folders;
    for (const Origin& origin : submissions) {
        if (origin.naming == Origin::Naming::person_or_team) {
            folders.insert(team_key(origin.name));
        }
    }
    if (folders.empty()) {
        return std::nullopt;
    }
    const auto folders_named_in = [&](std::size_t column) {
        std::set<std::string> named;
        for (const Row& row : table.rows()) {
            const std::string key = team_key(text_in(row, column));
            if (folders.contains(key)) {
                named.insert(key);
            }
        }
        return named.size();
    };
    const Column called_group = table.column("group");
    if (called_group && folders_named_in(*called_group) > 0) {
        return called_group;
    }
    Column best;
    std::size_t most = names ? folders_named_in(*names) : 0;
    for (std::size_t column = 2; column < table.header().size(); ++column) {
        if (const std::size_t count = folders_named_in(column); count > most) {
            best = column;
            most = count;
        }
    }
    return best;
}

Columns find_columns(const Table& table, IdColumn ids, std::span<const Origin> submissions) {
    Columns columns{.name = first_column(table, name_list("student", "fullname", "studentname"))};
    if (!columns.name) {
        columns.name = first_column(table, name_list("firstname", "givenname", "name"));
        columns.last_name = first_column(table, name_list("lastname", "surname", "familyname"));
    }
    const bool is_translated_worksheet = ids.is_numbered && !table.column("identifier");
    if (!columns.name && is_translated_worksheet) {
        columns.name = 1;
    }
    columns.team = find_team_column(table, columns.name, submissions);
    if (ids.is_numbered) {
        columns.submitted = find_worksheet_columns(table).submitted;
        columns.status = table.column("status");
        columns.can_change = table.column("grade can be changed");
    }
    return columns;
}

} // namespace

std::vector<GradebookRow> read_rows(const Table& table, IdColumn ids, std::span<const Origin> submissions) {
    const Columns columns = find_columns(table, ids, submissions);
    const std::vector<std::size_t> id_columns = known_id_columns(table);
    std::vector<GradebookRow> rows;
    for (std::size_t index = 0; index < table.rows().size(); ++index) {
        const Row& cells = table.rows()[index];
        const std::string name = text_in(cells, columns.name) + " " + text_in(cells, columns.last_name);
        GradebookRow row{.index = index,
                         .id = id_in(cells, ids),
                         .name = std::string(trim(name)),
                         .team = text_in(cells, columns.team),
                         .submitted = text_in(cells, columns.submitted),
                         .status = text_in(cells, columns.status),
                         .is_locked = squeezed(text_in(cells, columns.can_change)) == "no",
                         .mark = cells[ids.index].mark};
        for (const std::size_t column : id_columns) {
            std::string id = text_in(cells, column);
            if (id_key(id).empty() || id == row.id) {
                continue;
            }
            row.other_ids.push_back(std::move(id));
        }
        if (id_key(row.id).empty() && row.other_ids.empty()) {
            continue;
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

} // namespace usbox
