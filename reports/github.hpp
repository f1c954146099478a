#pragma once

#include "harness/model/result.hpp"

namespace usbox {

// Workflow commands that mark each failure at its line of the suite. A student's failure is none of ours.
std::string github_annotations(const Report& report);
// Markdown for the job's summary page.
std::string github_summary(const Report& report);

} // namespace usbox
