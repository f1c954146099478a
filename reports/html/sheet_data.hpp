#pragma once

// What report.html knows of each submission beside its tests. script/data.js reads these records.

#include "harness/model/result.hpp"
#include "reports/html/page_budgets.hpp"

#include <vector>

namespace usbox::html {

struct SheetRecords {
    Pool::Number findings = Pool::nothing;
    Pool::Number review = Pool::nothing;
    Pool::Number promise = Pool::nothing;
    Pool::Number files = Pool::nothing; // With their texts and marked lines.
    Pool::Number builds = Pool::nothing;
};

// For each sheet. Every sheet has its findings before any has its files, and its files before any build log.
std::vector<SheetRecords> add_sheets(const Report& report, Pool& pool, PageBudgets& budgets);

} // namespace usbox::html
