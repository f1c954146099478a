#pragma once

#include "reports/class_patterns.hpp"

namespace usbox::html {

// The inert element from which the script draws as much as is looked at, within the page's budgets. `rates`
// are the columns of a class's grid, and `feedback_pages` are as for report_page.
std::string result_data(const Report& report, std::span<const PassRate> rates,
                        std::span<const std::string> feedback_pages);

} // namespace usbox::html
