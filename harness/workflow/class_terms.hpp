#pragma once

// Makes a class's Terms from the command line and the suite.

#include "harness/course/student.hpp"
#include "harness/course/terms.hpp"
#include "harness/workflow/gradescope_submission.hpp"
#include "harness/workflow/requests.hpp"

#include <optional>

namespace usbox {

// Reads the tables that the request names. Throws InputError.
Terms terms_for(const GradeRequest& request, const Suite& suite, bool is_a_package,
                const std::optional<GradescopeTimes>& times);

// Throws UsageError if a whole class is to be graded, and nothing could show anyone to be late.
void check_late_policy(const GradeRequest& request, const Terms& terms, const Enrolment& enrolment);

} // namespace usbox
