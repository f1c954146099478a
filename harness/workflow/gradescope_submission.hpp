#pragma once

// When the submission that an autograder is grading came, and when it was due.
//
// A suite's `due` has no time zone, and Gradescope writes its times at an offset that need not be the
// course's. So the course's offset is the first of these that is known:
// 1. the one at which the platform's due date reads as the suite's;
// 2. that of `zone`;
// 3. the one that the platform's due date is written at, or else the submission's time.
// An author's own due date on the platform is an extension, and a group has the latest of its members'.

#include "harness/intake/gradescope_metadata.hpp"
#include "harness/model/local_time.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// All on the course's clock.
struct GradescopeTimes {
    LocalTime submitted;
    LocalTime due; // With any extension.
    bool is_extended = false;
    bool is_utc = false;                   // Because nothing tells the course's offset.
    std::optional<LocalTime> platform_due; // Only if it is not the suite's.
};

// `text` is that of submission_metadata.json. Throws InputError.
GradescopeTimes read_gradescope_times(const std::string& file, std::string_view text, LocalTime suite_due,
                                      const TimeZone& zone);

} // namespace usbox
