#pragma once

#include "harness/intake/time_zone.hpp"
#include "harness/model/origin.hpp"

#include <map>
#include <string>
#include <string_view>

namespace usbox {

// What an export's submission_metadata.yml says of each submission, by its number. Throws InputError.
std::map<std::string, Origin> read_gradescope_metadata(const std::string& file, std::string_view text,
                                                       const TimeZone& zone);

} // namespace usbox
