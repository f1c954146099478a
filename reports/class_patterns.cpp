#include "reports/class_patterns.hpp"

#include "harness/model/likeness.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <unordered_map>

#include <fmt/core.h>

namespace usbox {
namespace {

std::string deed_of(const TestResult& result) {
    switch (result.verdict.value()) {
    case Verdict::wrong_answer:
        return result.why().answer != 0 ? "print this same wrong answer" : "fail in this same way";
    case Verdict::runtime_error:
        return "crash in this same way";
    default:
        return fmt::format("get {}", name_of(*result.verdict));
    }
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
    std::map<Likeness, Cluster> alike;
    for (std::size_t index = 0; index < report.sheets.size(); ++index) {
        for (const TestResult& result : report.sheets[index].tests) {
            if (result.status != Status::failed || report.sheets[index].shared_from) {
                continue;
            }
            Cluster& cluster =
                alike.try_emplace(likeness_of(result), Cluster{.example = &result}).first->second;
            if (cluster.sheets.empty() || cluster.sheets.back() != index) {
                cluster.sheets.push_back(index);
            }
        }
    }
    std::vector<Cluster> all;
    for (auto& [likeness, cluster] : alike) {
        if (cluster.sheets.size() > 1) {
            all.push_back(std::move(cluster));
        }
    }
    // One mistake fails many tests, and is shown once, on the first of them in the sheet that they share.
    std::ranges::sort(all, [](const Cluster& left, const Cluster& right) {
        return std::forward_as_tuple(right.sheets.size(), left.sheets, left.example->verdict, left.example) <
               std::forward_as_tuple(left.sheets.size(), right.sheets, right.example->verdict, right.example);
    });
    std::vector<Cluster> clusters;
    for (Cluster& cluster : all) {
        if (!clusters.empty() && clusters.back().sheets == cluster.sheets &&
            clusters.back().example->verdict == cluster.example->verdict) {
            clusters.back().other_tests.emplace_back(cluster.example->name);
        } else {
            clusters.push_back(std::move(cluster));
        }
    }
    return clusters;
}

std::string title_of(const Cluster& cluster) {
    const std::size_t students = cluster.sheets.size();
    if (cluster.example->verdict == Verdict::build_error) {
        return fmt::format("{} students get this same build error", students);
    }
    std::string title = fmt::format("{} students {} on {}", students, deed_of(*cluster.example),
                                    visible_line(cluster.example->name));
    if (!cluster.other_tests.empty()) {
        title += ", and fail alike on " + counted(cluster.other_tests.size(), "more test");
    }
    return title;
}

} // namespace usbox
