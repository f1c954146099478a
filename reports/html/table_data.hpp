#pragma once

// What report.html needs in order to edit the marks and the overrides. None of it is ever left out, since the
// page writes those files again.

#include "harness/model/result.hpp"
#include "reports/html/pool.hpp"

#include <string>

namespace usbox::html {

// A JSON object, or null unless the report is a class's.
std::string table_data(const Report& report, Pool& pool);

} // namespace usbox::html
