#pragma once

// The columns at the end of Moodle's offline grading worksheet. In every language they are in this order:
// when the work was last changed, any online text, when its grade was, and any feedback comments.

#include "harness/course/table.hpp"

#include <cstddef>
#include <optional>

namespace usbox {

struct WorksheetColumns {
    std::optional<std::size_t> submitted;
    std::optional<std::size_t> comments;
};

WorksheetColumns find_worksheet_columns(const Table& table);

} // namespace usbox
