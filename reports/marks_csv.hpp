#pragma once

#include "harness/model/result.hpp"

#include <string>
#include <vector>

namespace usbox {

// A marks table with no marks in it. A group has one row.
struct BlankMarks {
    std::vector<std::string> entries; // Visible text, as are the ids.
    std::vector<std::string> ids;
    std::string csv;
};
// It has no entries if the report has no manual ones.
BlankMarks blank_marks(const Report& report);

} // namespace usbox
