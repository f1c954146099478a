#pragma once

// Who each row of an LMS's export is.

#include "harness/course/table.hpp"
#include "harness/model/origin.hpp"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace usbox {

// Its strings are visible text.
struct GradebookRow {
    std::size_t index = 0; // In Table::rows.
    std::string id;
    std::vector<std::string> other_ids;
    std::string name;
    std::string team;      // Only a Moodle worksheet of an assignment for teams has one.
    std::string submitted; // Only a Moodle worksheet has one.
    Mark mark;
};

struct IdColumn {
    std::size_t index = 0;
    bool is_numbered = false; // As in Moodle's worksheet, where each id comes after a word: "Participant 12".
};

// The column that has the most of `keys`, which are id keys.
IdColumn find_id_column(const Table& table, const std::set<std::string>& keys);
// The rows that have an id. The class's `submissions` show which column, if any, names teams.
std::vector<GradebookRow> read_rows(const Table& table, IdColumn ids, std::span<const Origin> submissions);

} // namespace usbox
