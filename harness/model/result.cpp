#include "harness/model/result.hpp"

#include "harness/model/exact.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {

std::size_t Sheet::count(Status status) const {
    return static_cast<std::size_t>(std::ranges::count(tests, status, &TestResult::status));
}

const TestInfo& Report::info_of(const TestEvidence& result) const {
    static const TestInfo none;
    return result.test < test_info.size() ? test_info[result.test] : none;
}

bool Report::complete() const {
    return std::ranges::all_of(sheets, &Sheet::complete);
}

std::size_t Report::count(Status status) const {
    std::size_t total = 0;
    for (const Sheet& sheet : sheets) {
        total += sheet.count(status);
    }
    return total;
}

std::string replay_command(const Report& report, const Sheet& sheet, const TestResult& result) {
    return !report.replay.empty() && result.went_wrong()
               ? report.replay + submission_option(sheet) + test_option(result)
               : "";
}

std::string submission_option(const Sheet& sheet) {
    return sheet.id.empty() ? "" : " " + shell_word("--only=" + sheet.id);
}

std::string test_option(const TestResult& result) {
    return " " + shell_word("--replay=" + result.name);
}

std::vector<Subtotal> subtotals(const Sheet& sheet) {
    std::vector<Subtotal> totals;
    for (auto first = sheet.tests.begin(); first != sheet.tests.end();) {
        const auto last = std::find_if(
            first, sheet.tests.end(), [&](const TestResult& result) { return result.entry != first->entry; });
        const std::span results(first, last);
        const bool judged = std::ranges::count(results, Status::error, &TestResult::status) == 0;
        totals.push_back({.points = judged ? std::optional(rounded(exact_sum(results, &TestResult::points)))
                                           : std::nullopt,
                          .max_points = rounded(exact_sum(results, &TestResult::max_points)),
                          .results = results,
                          .deduction = rounded(exact_sum(results, &TestResult::deduction))});
        first = last;
    }
    return totals;
}

} // namespace usbox
