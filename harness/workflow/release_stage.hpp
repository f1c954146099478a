#pragma once

// Which tests a class's feedback may tell of, unless staff say:
// - `after_due` ones once nobody can still hand in on time, with extensions, late days and grace.
// - `after_published` ones never, since only staff know when that is.

#include "harness/course/student.hpp"
#include "harness/intake/time_zone.hpp"
#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

Release stage_reached(const Terms& terms, const Enrolment& enrolment, std::span<const Override> overrides,
                      LocalTime now);
// On the course's clock. If its zone is not known, on the last clock in the world to reach any time.
LocalTime earliest_local_time(std::chrono::sys_seconds moment, const TimeZone& zone);

// For staff: which entries the feedback leaves out for now, and how to release them.
std::optional<std::string> note_on_release(const Report& report);
// For staff: which entries keep the grade out of the feedback for good.
std::optional<std::string> note_on_secret_points(const Suite& suite);

} // namespace usbox
