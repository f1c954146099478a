#pragma once

#include "harness/model/result.hpp"

namespace usbox {

// A row for each student and a column for each entry, written so that Excel reads it as UTF-8 and takes
// no cell for a formula.
std::string grades_csv(const Report& report);

// One line of visible text as a cell, which no spreadsheet takes for a formula.
std::string text_cell(std::string_view plain);

} // namespace usbox
