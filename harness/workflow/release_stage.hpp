#pragma once

// Which tests a class's feedback may tell of, unless staff say:
// - `after_due` ones once nobody can still hand in on time, with every extension and the grace counted.
// - `after_published` ones never, since only staff know when that is.

#include "harness/course/overrides.hpp"
#include "harness/model/result.hpp"

namespace usbox {

Release stage_reached(const Terms& terms, std::span<const Override> overrides, LocalTime now);
// The course's clock is the host's.
LocalTime local_now();

// For staff: which entries the feedback leaves out for now, and how to release them.
std::optional<std::string> note_on_release(const Report& report);

} // namespace usbox
