#pragma once

#include "harness/model/result.hpp"

namespace usbox::html {

// The text of report.html, for staff.
std::string report_page(const Report& report);

} // namespace usbox::html
