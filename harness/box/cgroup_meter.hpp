#pragma once

#include "harness/box/meter.hpp"
#include "harness/os/fd.hpp"

#include <filesystem>
#include <memory>

namespace usbox {

// Each creates a cgroup for one box, which lasts as long as the meter.
std::unique_ptr<Meter> make_cgroup2_meter(const std::filesystem::path& parent);
std::unique_ptr<Meter> make_cgroup1_meter(const std::filesystem::path& memory,
                                          const std::filesystem::path& pids,
                                          const std::filesystem::path& cpuacct);

// Kills what is still in one of those cgroups, so that it can be removed.
void vacate_cgroup(const os::Fd& cgroup);

} // namespace usbox
