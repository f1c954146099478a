#pragma once

#include "harness/model/result.hpp"
#include "reports/style.hpp"

namespace usbox {

// The sheets of a package's report: broken promises, then those that could not be judged, were kept, or were
// skipped.
std::vector<const Sheet*> broken_promises_first(const Report& report);

// A package's example submissions, with their promised and actual verdicts and their margins.
std::string promise_table(const Report& report, const TerminalStyle& style);

} // namespace usbox
