#pragma once

// What several reports say in the same words.

#include "harness/model/result.hpp"
#include "reports/style.hpp"

namespace usbox {

// Numbered lines under a title, with a caret at the first difference.
std::string diff_text(const Diff& diff, const TerminalStyle& style = {});
// The same, or nothing if the result has no diff.
std::string diff_text(const TestEvidence& result, const TerminalStyle& style = {});
// "stdout, line 2, column 3"
std::string place_of(const Diff& diff);

// Each in brackets after a space: that it came close to a limit, ran twice, or was shared or reused.
std::string remarks_on(const TestEvidence& result);
// "2.5 of 5"
std::string points_of(const TestResult& result);
// "14 tests: 13 passed, 1 failed", or "7 students: 6 graded, 1 to review"
std::string totals_of(const Report& report);
// "37 of 50", or just "37" if the most is 0, as it is where scores have no bound.
std::string out_of(double points, double most);

} // namespace usbox
