#include "reports/class_patterns.hpp"

#include "harness/model/checks.hpp"
#include "harness/text/strings.hpp"
#include "reports/failure_cause.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

namespace usbox {
namespace {

std::string deed_of(const TestResult& result) {
    if (result.why().mistake) {
        return "make this same mistake";
    }
    switch (result.verdict.value()) {
    case Verdict::wrong_answer:
        return result.why().answer != 0 ? "print this same wrong answer" : "fail in this same way";
    case Verdict::runtime_error:
        return "crash in this same way";
    default:
        return fmt::format("get {}", name_of(*result.verdict));
    }
}

// The failures that have one cause. Sheets are those that hold the tests, in order.
struct Alike {
    const TestResult* example = nullptr; // From the first sheet.
    bool has_known_cause = false;        // It is a build error, or a mistake that a tool found.
    std::vector<std::size_t> sheets;
    std::map<std::string_view, std::vector<std::size_t>> sheets_by_test;
};

void add_failure(std::size_t sheet, const TestResult& failure, Alike& alike) {
    const bool is_build_error = failure.verdict == Verdict::build_error;
    if (alike.example == nullptr) {
        alike.example = &failure;
        alike.has_known_cause = is_build_error || failure.why().mistake;
    }
    if (alike.sheets.empty() || alike.sheets.back() != sheet) {
        alike.sheets.push_back(sheet);
    }
    if (!is_build_error) {
        alike.sheets_by_test[failure.name].push_back(sheet);
    }
}

std::map<FailureCause, Alike> failures_by_cause(const Report& report) {
    std::map<FailureCause, Alike> by_cause;
    for (std::size_t index = 0; index < report.sheets.size(); ++index) {
        const Sheet& sheet = report.sheets[index];
        const TestResult* last_build_error = nullptr;
        for (const TestResult& result : sheet.tests) {
            if (result.status != Status::failed || sheet.shared_from) {
                continue;
            }
            if (result.verdict == Verdict::build_error) {
                const TestResult* before = std::exchange(last_build_error, &result);
                if (before != nullptr && before->message == result.message) {
                    continue;
                }
            }
            add_failure(index, result, by_cause[cause_of(sheet, result)]);
        }
    }
    return by_cause;
}

// Known causes come first, so that they can take in others. Then the largest, and then in suite order.
std::vector<Alike> shared_causes(const Report& report) {
    std::vector<Alike> shared;
    for (auto& [cause, alike] : failures_by_cause(report)) {
        if (alike.sheets.size() > 1) {
            shared.push_back(std::move(alike));
        }
    }
    std::ranges::sort(shared, {}, [](const Alike& alike) {
        return std::tuple(!alike.has_known_cause, -std::ssize(alike.sheets), alike.sheets.front(),
                          alike.example);
    });
    return shared;
}

// Whether `other` is the same mistake as `cluster`, showing on another test: its own cause is not known, and
// four in five of the submissions that are in either are in both.
bool is_symptom_of(const Alike& other, const Alike& cluster, std::size_t in_both) {
    const std::size_t in_either = cluster.sheets.size() + other.sheets.size() - in_both;
    return !other.has_known_cause && other.example->verdict == cluster.example->verdict &&
           5 * in_both >= 4 * in_either;
}

std::vector<Alike> join_symptoms(std::vector<Alike> causes, std::size_t sheet_count) {
    std::vector<Alike> joined;
    std::vector<std::vector<std::size_t>> places_by_sheet(sheet_count);
    for (Alike& cause : causes) {
        std::map<std::size_t, std::vector<std::size_t>> in_both; // By place in `joined`.
        for (const std::size_t sheet : cause.sheets) {
            for (const std::size_t place : places_by_sheet[sheet]) {
                in_both[place].push_back(sheet);
            }
        }
        const auto home = std::ranges::find_if(in_both, [&](const auto& item) {
            return is_symptom_of(cause, joined[item.first], item.second.size());
        });
        if (home != in_both.end()) {
            joined[home->first].sheets_by_test.try_emplace(cause.example->name, std::move(home->second));
            continue;
        }
        for (const std::size_t sheet : cause.sheets) {
            places_by_sheet[sheet].push_back(joined.size());
        }
        joined.push_back(std::move(cause));
    }
    return joined;
}

// For each sheet that holds tests, the sheets that take their grade from it, itself among them.
using Sharers = std::vector<std::vector<std::size_t>>;

std::vector<std::size_t> with_partners(std::span<const std::size_t> sheets, const Sharers& sharers) {
    std::vector<std::size_t> all;
    for (const std::size_t sheet : sheets) {
        all.insert(all.end(), sharers[sheet].begin(), sharers[sheet].end());
    }
    std::ranges::sort(all);
    return all;
}

} // namespace

std::vector<ScoreBin> histogram_of(const Report& report, std::size_t bins) {
    const double most = report.sheets.empty() ? 0 : report.sheets.front().grade.max_score;
    const auto edge = [&](std::size_t index) {
        return std::round(100 * most * static_cast<double>(index) / static_cast<double>(bins)) / 100;
    };
    std::vector<ScoreBin> histogram;
    for (const Sheet& sheet : report.sheets) {
        if (!sheet.grade.score || most <= 0) {
            continue;
        }
        while (histogram.size() < bins) {
            histogram.push_back({.from = edge(histogram.size()), .to = edge(histogram.size() + 1)});
        }
        const auto bin = std::ranges::upper_bound(histogram.begin(), histogram.end() - 1, *sheet.grade.score,
                                                  {}, &ScoreBin::to);
        ++bin->students;
    }
    return histogram;
}

std::vector<PassRate> pass_rates_of(const Report& report) {
    std::vector<PassRate> rates;
    std::unordered_map<std::string_view, std::size_t> places;
    for (const Sheet& sheet : report.sheets) {
        for (const TestResult& result : sheet.tests) {
            const auto [place, is_new] = places.try_emplace(result.name, rates.size());
            if (is_new) {
                rates.push_back({.test = result.name});
            }
            if (sheet.shared_from) {
                continue;
            }
            PassRate& rate = rates[place->second];
            const bool failed = result.status == Status::failed && result.verdict != Verdict::build_error;
            if (result.status == Status::passed) {
                ++rate.passed;
                ++rate.ran;
            } else if (failed) {
                ++rate.ran;
            }
        }
    }
    return rates;
}

std::vector<Cluster> clusters_of(const Report& report) {
    Sharers sharers(report.sheets.size());
    for (std::size_t index = 0; index < report.sheets.size(); ++index) {
        sharers[report.sheets[index].shared_from.value_or(index)].push_back(index);
    }
    std::vector<Cluster> clusters;
    for (const Alike& alike : join_symptoms(shared_causes(report), report.sheets.size())) {
        Cluster cluster{.example = alike.example,
                        .example_sheet = alike.sheets.front(),
                        .sheets = with_partners(alike.sheets, sharers),
                        .is_of_a_check = fails_a_check(*alike.example, report)};
        for (const auto& [test, sheets] : alike.sheets_by_test) {
            if (test != alike.example->name) {
                cluster.other_tests.push_back(
                    {.name = test, .students = with_partners(sheets, sharers).size()});
            }
        }
        clusters.push_back(std::move(cluster));
    }
    std::ranges::sort(clusters, {}, [](const Cluster& cluster) {
        return std::tuple(-std::ssize(cluster.sheets), cluster.example_sheet, cluster.example);
    });
    return clusters;
}

std::string title_of(const Cluster& cluster) {
    const std::size_t students = cluster.sheets.size();
    if (cluster.example->verdict == Verdict::build_error) {
        return fmt::format("{} students get this same build error", students);
    }
    if (cluster.example->why().mistake && !cluster.other_tests.empty()) {
        return fmt::format("{} students {} on {} tests", students, deed_of(*cluster.example),
                           cluster.other_tests.size() + 1);
    }
    std::string title = fmt::format("{} students {} on {}", students, deed_of(*cluster.example),
                                    visible_line(cluster.example->name));
    if (cluster.is_of_a_check) {
        title = fmt::format("{} students fail the check {}", students, quote(cluster.example->name));
    }
    if (!cluster.other_tests.empty()) {
        title += ", and fail alike on " + counted(cluster.other_tests.size(), "more test");
    }
    return title;
}

std::string summary_of(const Cluster& cluster) {
    return cluster.is_of_a_check ? what_check_found(*cluster.example) : cluster.example->summary();
}

} // namespace usbox
