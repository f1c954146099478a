#pragma once

// The parts of report.html that are written out whole. The script draws the others from the page's data.

#include "reports/class_patterns.hpp"

namespace usbox::html {

std::string notes(const Report& report);
std::string histogram(const Report& report);
std::string pass_rates(std::span<const PassRate> rates);

} // namespace usbox::html
