#pragma once

// Gives each override to the one student or group that it names. Each either takes effect or is an error.

#include "harness/course/gradebook.hpp"
#include "harness/course/student.hpp"
#include "harness/course/subjects.hpp"

#include <span>

namespace usbox {

// `gradebook` may be null.
void apply_overrides(std::span<const Override> overrides, const Subjects& subjects,
                     const Gradebook* gradebook, Enrolment& enrolment, Diagnostics& diagnostics);

} // namespace usbox
