#pragma once

// Names submissions whose graded files are identical but for white space, whatever the files are called.
// It is a hint for staff: it holds no grade, and no student is told. These do not count:
// - starter code, which has no digest;
// - a file that most of the class has, unless staff have said what the starter code is;
// - work that is too short for its likeness to mean anything;
// - a likeness between members of one group.

#include "harness/course/student.hpp"
#include "harness/model/result.hpp"

#include <cstddef>

namespace usbox {

// In bytes, without white space. Beginners who work alone often write shorter programs alike.
inline constexpr std::size_t shortest_telling_work = 200;

// The report's first sheets are those of the enrolment's submissions.
void name_copies(const Enrolment& enrolment, bool has_starter, Report& report);

} // namespace usbox
