#pragma once

// What report.html knows of a failure beyond its one line. script/data.js reads these records.

#include "reports/class_patterns.hpp"
#include "reports/html/pool.hpp"

#include <unordered_map>

namespace usbox::html {

// A result without an entry has nothing more to show.
using FailureRecords = std::unordered_map<const TestResult*, Pool::Number>;

// The clusters' examples come first. Then the sheets take turns, a failure each, so that where the budget
// falls short every student still has their first failures.
FailureRecords add_failures(const Report& report, std::span<const Cluster> clusters, Pool& pool,
                            Budget& budget);

} // namespace usbox::html
