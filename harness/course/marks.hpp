#pragma once

// Whose each hand mark is. For each manual entry:
// - A student has their own mark, or else their group's, or else that of the member whose work they share.
// - They read the comment beside that mark, and those of the rows that were passed over for having none.
// - Without a mark their grade is held, unless the entry is out of 0.
// - A mark is for work, so one for somebody who has handed in nothing waits.

#include "harness/course/student.hpp"
#include "harness/course/subjects.hpp"
#include "harness/model/result.hpp"

#include <span>
#include <vector>

namespace usbox {

// Gives each row to the one student or group that it names.
void apply_marks(std::span<const MarksRow> rows, const Subjects& subjects, Enrolment& enrolment,
                 Diagnostics& diagnostics);

// Moves the results of manual entries from a sheet's tests to its marks, where they count and are unmarked.
void set_manual_results_aside(Sheet& sheet);

// Marks `results` from `rows`, of which the first is the most personal. Returns the hold on the grade, if
// any.
Findings fill_marks(std::span<const ManualEntry> entries, std::span<const MarksRow* const> rows,
                    std::span<TestResult> results);

} // namespace usbox
