#pragma once

// The times that Gradescope gives for the one submission that its autograder grades.

#include "harness/model/finding.hpp"
#include "harness/model/origin.hpp"
#include "harness/suite/suite.hpp"
#include "harness/workflow/gradescope_submission.hpp"
#include "harness/workflow/requests.hpp"

#include <optional>
#include <string>
#include <vector>

namespace usbox {

// At most one of these is there.
struct PlatformTimes {
    std::optional<GradescopeTimes> times;
    std::string problem; // With the metadata.
};

// Empty unless the request names metadata and the suite has a due date. Throws UsageError if that is no file.
PlatformTimes times_on_gradescope(const GradeRequest& request, const Suite& suite);

// The origins, with the platform's time as the first one's.
std::vector<Origin> origins_with(std::vector<Origin> origins, const std::optional<GradescopeTimes>& times);

// Tells the student of a due date that is not the expected one, or that the times could not be read.
void note_due_date(const PlatformTimes& platform, Findings& findings);

} // namespace usbox
