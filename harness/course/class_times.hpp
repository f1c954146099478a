#pragma once

// What a class's times, taken together, mean for its late policy.

#include "harness/course/student.hpp"
#include "harness/course/terms.hpp"

#include <string>
#include <vector>

namespace usbox {

// Whether there is a penalty or a late day to be spent, and yet nothing could show any work to be late.
bool late_policy_reaches_nobody(const Terms& terms, const Enrolment& enrolment);

// What staff should know about where the times came from.
std::vector<std::string> notes_on_times(const Terms& terms, const Enrolment& enrolment);

} // namespace usbox
