#pragma once

// The table of hand marks: `id`, perhaps `name`, and for each manual entry its name and "<name> comment".

#include "harness/course/table.hpp"
#include "harness/course/terms.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace usbox {

struct HandMark {
    std::optional<Points> points;
    std::string comment; // Visible text, perhaps of several lines.
};

// What staff have marked for a student or a group.
struct MarksRow {
    std::string id; // Visible text, as is the name.
    std::string name;
    std::vector<HandMark> marks; // In the order of the manual entries.
    Mark mark;
};

// Throws InputError if two of the table's columns could not be told apart.
void check_manual_names(std::span<const ManualEntry> entries);

// Reports what is wrong with a row by itself. A row with no mark and no comment is left out.
std::vector<MarksRow> read_marks(const Table& table, std::span<const ManualEntry> entries,
                                 Diagnostics& diagnostics);

} // namespace usbox
