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

// Students who fail in the very same way.
struct Cluster {
    const TestResult* example = nullptr;
    std::vector<std::size_t> sheets;
    std::vector<std::string_view> other_tests; // That just these students fail alike too.
};
// Of two students or more, the largest first.
std::vector<Cluster> clusters_of(const Report& report);
// "41 students print this same wrong answer on data/07"
std::string title_of(const Cluster& cluster);

} // namespace usbox
