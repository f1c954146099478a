#include "harness/workflow/regrade.hpp"

#include "harness/model/sum.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

std::string shown(std::optional<double> score) {
    return score ? fmt::format("{}", *score) : "no grade";
}

std::vector<std::string> tests_that_moved(const EarlierRun& earlier, const std::string& id,
                                          std::span<const TestResult> now) {
    const auto results = earlier.results.find(id);
    if (results == earlier.results.end()) {
        return {};
    }
    std::vector<std::string> moved;
    for (const TestResult& result : now) {
        const std::string name = visible_line(result.name);
        const auto before = results->second.find(name);
        const bool is_unchanged = before != results->second.end() && before->second.status == result.status &&
                                  before->second.points == net_points(result);
        if (!is_unchanged) {
            moved.push_back(name);
        }
    }
    return moved;
}

// ", on a, b and 3 more"
std::string on_tests(std::span<const std::string> names) {
    constexpr std::size_t most_named = 10;
    if (names.empty()) {
        return {};
    }
    if (names.size() <= most_named) {
        return fmt::format(", on {}", fmt::join(names, ", "));
    }
    return fmt::format(", on {} and {} more", fmt::join(names.first(most_named), ", "),
                       names.size() - most_named);
}

} // namespace

bool may_replace(const EarlierRun& earlier, const Report& report) {
    const bool is_whole_class = report.kind == Report::Kind::grade && !report.partial && report.complete();
    const auto returning = std::ranges::count_if(
        report.sheets, [&](const Sheet& sheet) { return earlier.scores.contains(sheet.id); });
    return is_whole_class && 2 * returning >= std::ssize(earlier.scores);
}

bool leaves_anyone_out(const EarlierRun& earlier, const Report& report) {
    auto absent = earlier.scores;
    for (const Sheet& sheet : report.sheets) {
        absent.erase(sheet.id);
    }
    return std::ranges::any_of(absent, [](const auto& student) { return student.second.has_value(); });
}

std::vector<std::string> describe_regrade(const EarlierRun& earlier, const Report& report) {
    std::vector<std::string> notes;
    auto absent = earlier.scores;
    for (const Sheet& sheet : report.sheets) {
        const auto before = absent.extract(sheet.id);
        if (before.empty() || before.mapped() == sheet.grade.score) {
            continue;
        }
        std::vector<std::string> moved = tests_that_moved(earlier, sheet.id, sheet.marks);
        const std::vector<std::string> tests =
            tests_that_moved(earlier, report.work_of(sheet).id, report.work_of(sheet).tests);
        // That a grade comes with its marks is no news.
        if (!before.mapped() && tests.empty() && !moved.empty()) {
            continue;
        }
        moved.insert(moved.begin(), tests.begin(), tests.end());
        notes.push_back(fmt::format("{} moved from {} to {}{}", sheet.id, shown(before.mapped()),
                                    shown(sheet.grade.score), on_tests(moved)));
    }
    for (const auto& [id, score] : absent) {
        notes.push_back(fmt::format("{} had {}, and is not in this run", visible_line(id), shown(score)));
    }
    return notes;
}

} // namespace usbox
