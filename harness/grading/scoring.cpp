#include "harness/grading/scoring.hpp"

#include "harness/grading/score_tree.hpp"
#include "harness/model/exact.hpp"
#include "harness/model/text.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>
#include <malloc.h>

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

Points most_for(const Entry& entry, const Credit& credit) {
    return credit.is_fraction || !entry.points ? one_point : entry.points->shared_by(entry.test_count);
}

// The part of its points that a result has earned by itself.
Exact fraction_earned(const TestResult& result) {
    if (result.status != Status::passed || !result.credit || result.max_points.numerator == 0) {
        return result.status == Status::passed ? 1 : 0;
    }
    return result.credit->is_fraction
               ? exact(result.credit->value)
               : std::min<Exact>(exact(result.credit->value) / exact(result.max_points), 1);
}

// Returns the least part of its points that a result has earned, unless they are summed.
Exact share_out_points(const Entry& entry, std::span<TestResult> results) {
    const auto shares = entry.report
                            ? static_cast<std::size_t>(std::ranges::count(results, true, &TestResult::counts))
                            : entry.test_count;
    Exact worst = 1;
    for (TestResult& result : results) {
        result.hidden = entry.hidden;
        if (result.counts) {
            const Points own = entry.report ? points_by_pattern(entry, result) : one_point;
            result.max_points = entry.points ? entry.points->shared_by(shares) : own;
            worst = entry.scoring == Scoring::sum ? worst : std::min(worst, fraction_earned(result));
        }
    }
    return entry.scoring == Scoring::all && worst < 1 ? 0 : worst;
}

void award_points(const Entry& entry, std::span<TestResult> results) {
    const Exact worst = share_out_points(entry, results);
    for (TestResult& result : results) {
        if (entry.scoring == Scoring::sum && !result.credit) {
            result.points = result.status == Status::passed ? result.max_points : Points{};
        } else {
            result.points = to_points(exact(result.max_points) *
                                      (entry.scoring == Scoring::sum ? fraction_earned(result) : worst));
        }
    }
}

} // namespace

bool is_in_range(const Suite& suite, const Entry& entry, const Credit& credit) {
    // A checker can only round a share such as a third. A package's scores have bounds of their own.
    return (!credit.is_fraction && suite.score_tree) ||
           exact(credit.value) <= exact(most_for(entry, credit)) + Exact(1, 1'000'000);
}

void check_credit(const Suite& suite, const Entry& entry, const Credit& credit, bool is_second) {
    if (is_second || entry.report) {
        throw std::runtime_error("a test can take only one partial score, and none if it has a report");
    }
    if (!is_in_range(suite, entry, credit)) {
        throw std::runtime_error(fmt::format("the judge gave a score of {}, where the most is {}",
                                             rounded(credit.value), rounded(most_for(entry, credit))));
    }
}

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
            result.entry = test.entry;
            result.test = test.place;
            sheet.tests.push_back(std::move(result));
        }
        // Or a very large suite would hold each result twice.
        if (constexpr std::size_t batch = 8192; index % batch == batch - 1) {
            std::ignore = ::malloc_trim(0);
        }
        if (index + 1 == results.size() || suite.tests[index + 1].entry != test.entry) {
            award_points(entry, std::span(sheet.tests).subspan(entry_start));
            entry_start = sheet.tests.size();
        }
    }
    if (suite.score_tree) {
        award_by_groups(*suite.score_tree, sheet.tests);
    }
    add_up(sheet);
}

void add_up(Sheet& sheet) {
    sheet.grade = {};
    sheet.grade.max_score = rounded(exact_sum(sheet.tests, &TestResult::max_points));
    if (sheet.complete && sheet.reviews.empty() && sheet.count(Status::error) == 0) {
        sheet.grade.score = sheet.grade.raw_score = rounded(exact_sum(sheet.tests, &TestResult::points));
    }
}

Report begin_report(const Suite& suite) {
    Report report{.suite = suite.name,
                  .file = visible_line(std::filesystem::proximate(suite.file).native()),
                  .scored = suite.scored,
                  .started = std::chrono::system_clock::now()};
    std::ranges::transform(suite.entries, std::back_inserter(report.entries), &Entry::name);
    std::ranges::transform(suite.entries, std::back_inserter(report.entry_lines), &Entry::line);
    return report;
}

} // namespace usbox
