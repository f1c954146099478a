#include "harness/grading/scoring.hpp"

#include "harness/model/exact.hpp"

#include <algorithm>
#include <utility>

namespace usbox {
namespace {

constexpr Points one_point{.numerator = 1};

Points points_by_pattern(const Entry& entry, const TestResult& result) {
    const std::string name = result.name.substr(std::min(entry.name.size() + 1, result.name.size()));
    for (const auto& [pattern, points] : entry.report->points_by_pattern) {
        if (names_case(pattern, name)) {
            return points;
        }
    }
    return one_point;
}

void award_points(const Entry& entry, std::span<TestResult> results) {
    const auto shares = entry.report
                            ? static_cast<std::size_t>(std::ranges::count(results, true, &TestResult::counts))
                            : entry.test_count;
    // While a result earns all of its points or none, `min` comes to the same as `all`.
    const bool forfeited =
        entry.scoring != Scoring::sum && std::ranges::any_of(results, &TestResult::falls_short);
    for (TestResult& result : results) {
        result.hidden = entry.hidden;
        if (!result.counts) {
            continue;
        }
        if (entry.points) {
            result.max_points = entry.points->shared_by(shares);
        } else {
            result.max_points = entry.report ? points_by_pattern(entry, result) : one_point;
        }
        result.points = result.status == Status::passed && !forfeited ? result.max_points : Points{};
    }
}

} // namespace

std::vector<TestResult> for_each_case(const Entry& entry, TestResult result) {
    if (!entry.report || entry.report->cases.empty()) {
        return {std::move(result)};
    }
    std::vector<TestResult> results;
    for (const std::string& name : entry.report->cases) {
        results.emplace_back(result).name = entry.name + "/" + name;
    }
    return results;
}

void fill_sheet(const Suite& suite, ResultsByTest results, const TestResult& unfinished, Sheet& sheet) {
    sheet.tests.reserve(results.size());
    std::size_t entry_start = 0;
    for (std::size_t index = 0; index < results.size(); ++index) {
        const Test& test = suite.tests[index];
        const Entry& entry = suite.entries[test.entry];
        if (results[index].empty()) {
            sheet.complete = false;
            TestResult stand_in = unfinished;
            stand_in.name = test.name;
            results[index] = for_each_case(entry, std::move(stand_in));
        }
        for (TestResult& result : std::exchange(results[index], {})) {
            sheet.tests.emplace_back(std::move(result)).entry = test.entry;
        }
        if (index + 1 == results.size() || suite.tests[index + 1].entry != test.entry) {
            award_points(entry, std::span(sheet.tests).subspan(entry_start));
            entry_start = sheet.tests.size();
        }
    }
    sheet.grade.max_score = rounded(exact_sum(sheet.tests, &TestResult::max_points));
    if (sheet.complete && sheet.reviews.empty() && sheet.count(Status::error) == 0) {
        sheet.grade.score = sheet.grade.raw_score = rounded(exact_sum(sheet.tests, &TestResult::points));
    }
}

Report begin_report(const Suite& suite) {
    Report report{.suite = suite.name, .scored = suite.scored, .started = std::chrono::system_clock::now()};
    std::ranges::transform(suite.entries, std::back_inserter(report.entries), &Entry::name);
    return report;
}

} // namespace usbox
