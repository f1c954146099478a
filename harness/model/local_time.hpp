#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace usbox {

// A time on the wall clock of the course. A download's names have no time zone, so nothing here has.
using LocalTime = std::chrono::local_seconds;

// Takes ISO dates, Blackboard's 2027-01-15-23-59-00, and dates with an English month's name. Without
// seconds it is the end of the minute, and without a time the end of the day.
std::optional<LocalTime> parse_local_time(std::string_view text);
// "2027-01-15 23:59:00"
std::string to_string(LocalTime time);
// "90m", "36h", "2d", "2 days"; a bare number is days.
std::optional<std::chrono::seconds> parse_period(std::string_view text);

} // namespace usbox
