#pragma once

// The least change to a host that would make a missing mode work. Pure.

#include "harness/box/host_facts.hpp"
#include "harness/model/modes.hpp"

#include <string>

namespace usbox {

// One line for each change that is needed.
std::string isolation_remedy(Isolation isolation, const HostFacts& host);
std::string cgroup_remedy(const HostFacts& host);

} // namespace usbox
