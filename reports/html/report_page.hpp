#pragma once

#include "harness/model/result.hpp"

#include <span>

namespace usbox::html {

// The text of report.html, for staff. `feedback_pages` is empty, or has the path from there to each sheet's.
std::string report_page(const Report& report, std::span<const std::string> feedback_pages = {});

} // namespace usbox::html
