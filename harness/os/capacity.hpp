#pragma once

#include "harness/os/own_cgroup.hpp"

#include <cstdint>

namespace usbox::os {

// The share of the host that this process may use.
struct Capacity {
    unsigned cores = 1;             // In its affinity mask.
    unsigned cpus = 1;              // The same, or fewer under a cgroup's CPU quota.
    std::uint64_t memory_bytes = 0; // Available now, and within its cgroups' limits.
};

Capacity measure_capacity(const OwnCgroups& cgroups);

} // namespace usbox::os
