#pragma once

// The bound on the size of report.html. Everything that grows with what programs print, or with what students
// hand in, is taken from one of these budgets. docs/reports.md states the same figures.

#include "reports/html/pool.hpp"

namespace usbox::html {

struct PageBudgets {
    Budget sources{16'000'000};
    Budget sheets{3'000'000};          // Findings, lists of files, promises and build logs.
    Budget tests{2'000'000};           // Descriptions, hints and inputs.
    Budget failures{5'000'000};        // Questions, diffs and output.
    std::size_t summaries = 1'500'000; // The one-line messages, which share it equally.
};

// The most that a page takes, beside its names, its notes on the run, and the marks and overrides.
constexpr std::size_t page_size_bound(std::size_t students, std::size_t results) {
    return 28'000'000 + 400 * students + 100 * results;
}

} // namespace usbox::html
