#pragma once

// What would make a missing protection available on this host.

#include "harness/model/modes.hpp"

#include <string>

namespace usbox {

std::string isolation_remedy(Isolation isolation);
std::string cgroup_remedy();

} // namespace usbox
