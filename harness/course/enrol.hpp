#pragma once

#include "harness/course/people.hpp"
#include "harness/course/student.hpp"

#include <span>

namespace usbox {

// Says whose each submission is, and who is in which group. A group comes from the roster, from the teams in
// Moodle's worksheet, or from the partners that a download names. Throws InputError for a contradiction.
Enrolment enrol(std::span<const Origin> submissions, const ClassTables& tables);

} // namespace usbox
