#pragma once

#include "harness/course/table.hpp"

#include <optional>
#include <string>
#include <vector>

namespace usbox {

// Its strings are visible text, and all but the id may be empty.
struct RosterLine {
    std::string id;
    std::string name;
    std::string gradebook_id;
    std::string group;
    std::optional<int> late_days; // Empty if there is no such column.
    Mark mark;
};

// Throws InputError. Columns that it has no use for are fine.
std::vector<RosterLine> read_roster(const Table& table);

// The cell of a row in the column called `name`, as visible text. An empty one if there is no such column.
Cell cell_called(const Table& table, const Row& row, std::string_view name);
// Reports each row whose cell in the column `name` repeats an earlier row's id.
void check_unique_ids(const Table& table, std::string_view name, Diagnostics& diagnostics);

} // namespace usbox
