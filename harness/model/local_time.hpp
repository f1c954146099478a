#pragma once

#include "harness/text/durations.hpp"

#include <chrono>
#include <optional>
#include <string>

namespace usbox {

// A time on the wall clock of the course. It has no time zone, because the times in an LMS download have
// none.
using LocalTime = std::chrono::local_seconds;

// Takes ISO dates, Blackboard's 2027-01-15-23-59-00, and dates with an English month's name. Without
// seconds it is the end of the minute, and without a time the end of the day.
std::optional<LocalTime> parse_local_time(std::string_view text);
// "2027-01-15 23:59:00"
std::string to_string(LocalTime time);

} // namespace usbox
