#pragma once

// Which column of an LMS's export is an assignment's, and how its numbers are written.

#include "harness/course/gradebook_rows.hpp"

#include <optional>
#include <string>

namespace usbox {

struct GradeColumn {
    std::size_t index = 0;
    bool is_guessed =
        false; // Its title is an assignment's, but neither the suite's name nor the one asked for.
    std::string title;
    std::optional<Points> possible; // Empty if the export does not say.
    char decimal_mark = '.';
};

// The column called `wanted`, or else the one called `suite`, or else the only one that there could be.
// Throws InputError where it is not sure.
GradeColumn find_grade_column(const Table& table, IdColumn ids, const std::optional<std::string>& wanted,
                              std::string_view suite);

// A number that may have its thousands grouped. "1.000" is a thousand only beside decimal commas.
std::optional<Points> parse_grouped_number(std::string_view text, char decimal_mark);

} // namespace usbox
