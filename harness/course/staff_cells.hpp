#pragma once

// The cells of the tables that staff type in: the overrides and the marks.

#include "harness/course/table.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// What a cell says, as visible text with its line feeds, and without the apostrophes that guard formulas.
std::string text_in(const Cell& cell);
// The cell of a row in the column called `name`, with that text on one line.
Cell line_called(const Table& table, const Row& row, std::string_view name);

// Nothing for an empty cell. `what` is "a score" or "a mark".
std::optional<Points> read_points_in(const Cell& cell, std::string_view what, Diagnostics& diagnostics);

struct SignedPoints {
    Points size;
    bool is_negative = false;
};
std::optional<SignedPoints> read_signed_points_in(const Cell& cell, Diagnostics& diagnostics);

} // namespace usbox
