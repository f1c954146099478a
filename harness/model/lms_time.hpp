#pragma once

#include "harness/model/local_time.hpp"

#include <optional>
#include <string_view>

namespace usbox {

// A moment as an LMS writes it for people, such as "Friday, 15 January 2027, 9:05 PM", "3 oktober 2027 2359"
// or "2027年1月15日 21:05". Nothing unless it has only one meaning, which "01/02/2027 9:05" has not.
std::optional<LocalTime> parse_lms_time(std::string_view text);

} // namespace usbox
