#pragma once

#include "harness/course/terms.hpp"
#include "harness/intake/time_zone.hpp"

#include <map>
#include <string>

namespace usbox {

// The times in the overrides that name a zone, by their text, on the course's clock. Throws InputError if
// there is one and the course's zone is not known.
std::map<std::string, LocalTime> zoned_times_in(const TableFile& overrides, const TimeZone& zone);

} // namespace usbox
