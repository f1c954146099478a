#pragma once

// The supervisor decides every verdict from what it measures. The kernel's own limits stand behind it,
// a little higher: a program that they refused at the limit itself would never be seen to cross it.

#include "harness/box/protocol.hpp"
#include "harness/model/limits.hpp"

namespace usbox {

std::optional<Bytes> disk_backstop(const Limits& limits);
// Leaves room for the scratch folders, since a cgroup is charged for the files on a tmpfs.
std::optional<Bytes> memory_backstop(const Limits& limits);
std::optional<Tasks> process_backstop(const Limits& limits);

// `other_tasks` bounds the tasks outside the run that count towards its RLIMIT_NPROC. Throws if the
// harness's own hard limits are below what the run is promised.
std::vector<protocol::Rlimit> rlimits_for(const Limits& limits, Tasks other_tasks);

} // namespace usbox
