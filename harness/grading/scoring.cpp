#include "harness/grading/scoring.hpp"

#include <algorithm>

#include <fnmatch.h>

namespace usbox {
namespace {

constexpr Points one_point{.numerator = 1};

Points points_by_pattern(const Entry& entry, const TestResult& result) {
    const std::string name = result.name.substr(std::min(entry.name.size() + 1, result.name.size()));
    for (const auto& [pattern, points] : entry.report->points_by_pattern) {
        // pytest writes parameters in brackets, which a pattern would take for a set.
        if (pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0) {
            return points;
        }
    }
    return one_point;
}

} // namespace

void award_points(const Entry& entry, std::span<TestResult> results) {
    const auto shares = entry.report
                            ? static_cast<std::size_t>(std::ranges::count(results, true, &TestResult::counts))
                            : entry.test_count;
    // While a result earns all of its points or none, `min` comes to the same as `all`.
    const bool forfeited =
        entry.scoring != Scoring::sum && std::ranges::any_of(results, [](const TestResult& result) {
            return result.counts && result.status != Status::passed;
        });
    for (TestResult& result : results) {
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

} // namespace usbox
