#pragma once

// Gives each override to the one student or group that it names. Each either takes effect or is an error.
// - A student can be named by any of their ids. An id that is two students' needs the name beside it.
// - A group is named by its name, or by "group NAME" where that is also a student's id.

#include "harness/course/gradebook.hpp"
#include "harness/course/student.hpp"

#include <span>

namespace usbox {

// `gradebook` may be null.
void apply_overrides(std::span<const Override> overrides, const Gradebook* gradebook, Enrolment& enrolment,
                     Diagnostics& diagnostics);

} // namespace usbox
