#pragma once

#include "harness/model/result.hpp"

namespace usbox::html {

// What the fixed tests miss, as a panel of report.html. Empty if the report has no audit.
std::string audit_section(const Report& report);

} // namespace usbox::html
