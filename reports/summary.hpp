#pragma once

// What the terminal shows when a run is over.

#include "harness/model/result.hpp"
#include "reports/style.hpp"

namespace usbox {

// A result's status, time, name and verdict. The verdicts of names up to `name_width` stand in one column.
std::string result_line(const TerminalStyle& style, const TestEvidence& result, std::size_t name_width,
                        bool with_message);
// Each failure, with why and with what it printed.
std::string failures_text(const TerminalStyle& style, const Report& report, const Sheet& sheet);
// The failures again, or a class's scores and reviews; then the notes and the totals.
std::string summary_text(const TerminalStyle& style, const Report& report, std::size_t files_updated = 0);

} // namespace usbox
