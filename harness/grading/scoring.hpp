#pragma once

// From each test's results to a sheet with its points.

#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// `result` under the name of each case that the entry's report must have, or else as it is.
std::vector<TestResult> for_each_case(const Entry& entry, TestResult result);

// Throws if a checker's score cannot stand for a test of this entry. `is_second` says that the test has one.
void check_credit(const Suite& suite, const Entry& entry, const Credit& credit, bool is_second);
bool is_in_range(const Suite& suite, const Entry& entry, const Credit& credit);

// The results of each of a suite's tests. Those of a test that has not finished are empty.
using ResultsByTest = std::vector<std::vector<TestResult>>;

// Moves the results into the sheet and awards their points. A test that has not finished gets
// `unfinished`, and leaves the sheet incomplete. The grade is the plain sum, if there can be one.
void fill_sheet(const Suite& suite, ResultsByTest results, const TestResult& unfinished, Sheet& sheet);

// Gives a sheet whose points are awarded that plain sum.
void add_up(Sheet& sheet);

Report begin_report(const Suite& suite);

} // namespace usbox
