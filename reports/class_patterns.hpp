#pragma once

// What a class got wrong, taken together. Each of these points into its report.

#include "harness/model/result.hpp"

namespace usbox {

// Scores from `from` up to `to`, which only the last bin includes.
struct ScoreBin {
    double from = 0;
    double to = 0;
    std::size_t students = 0;
};
// Empty if nobody has a score.
std::vector<ScoreBin> histogram_of(const Report& report, std::size_t bins);

struct PassRate {
    std::string_view test;
    std::size_t passed = 0;
    std::size_t ran = 0; // Not those that were skipped, did not build or could not be judged.

    // Whether so many fail that the test itself may be wrong.
    [[nodiscard]] bool is_suspect() const { return ran >= 3 && 5 * passed <= ran; }
};
// In suite order. A group counts once.
std::vector<PassRate> pass_rates_of(const Report& report);

// Students whose failures have one cause (see failure_cause.hpp).
struct Cluster {
    // A test, and how many of the cluster's students fail it in that way.
    struct Test {
        std::string_view name;
        std::size_t students = 0;
    };

    const TestResult* example = nullptr;
    std::size_t example_sheet = 0;
    std::vector<std::size_t> sheets; // In order, with those that share a group's grade.
    std::vector<Test> other_tests;   // Empty for a build error.
    bool is_of_a_check = false;
};
// Of two submissions or more, the largest first. One mistake fails many tests, so where nearly the same
// students fail alike on several, they are one cluster.
std::vector<Cluster> clusters_of(const Report& report);
// "41 students print this same wrong answer on data/07"
std::string title_of(const Cluster& cluster);
// How its example fails, in one line.
std::string summary_of(const Cluster& cluster);

} // namespace usbox
