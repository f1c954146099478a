#pragma once

#include "reports/class_patterns.hpp"

namespace usbox::html {

// Every result, as inert elements from which report.js draws as much as is looked at. Texts and cards are
// kept once however often they occur, and within a budget. `rates` are the columns of a class's grid.
std::string result_data(const Report& report, std::span<const PassRate> rates);

} // namespace usbox::html
