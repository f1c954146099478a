#pragma once

// Who each row of an LMS's export is.

#include "harness/course/gradebook_ids.hpp"
#include "harness/course/table.hpp"
#include "harness/model/origin.hpp"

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
    std::string team; // Only a Moodle worksheet of an assignment for teams has one.
    // Only a Moodle worksheet has these three.
    std::string submitted;
    std::string status;
    bool is_locked = false;
    Mark mark;
};

// The rows that have an id. The class's `submissions` show which column, if any, names teams.
std::vector<GradebookRow> read_rows(const Table& table, IdColumn ids, std::span<const Origin> submissions);

} // namespace usbox
