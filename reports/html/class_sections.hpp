#pragma once

// The parts of report.html that are about many submissions at once.

#include "reports/class_patterns.hpp"

namespace usbox::html {

std::string review_queue(const Report& report);
std::string promises(const Report& report);
std::string histogram(const Report& report);
std::string pass_rates(std::span<const PassRate> rates);
std::string clusters(const Report& report);

} // namespace usbox::html
