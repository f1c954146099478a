#pragma once

#include "harness/model/result.hpp"
#include "reports/style.hpp"

namespace usbox {

// A package's example submissions, with their promised and actual verdicts and their margins.
std::string promise_table(const Report& report, const TerminalStyle& style);

} // namespace usbox
