#pragma once

#include "harness/model/units.hpp"

#include <map>

namespace usbox {

// The wall time of each test that was slow when it last ran: by submission, and then by test. The reference's
// id is empty.
using SlowTests = std::map<std::string, std::map<std::string, Duration>>;

} // namespace usbox
