#pragma once

#include <filesystem>

namespace usbox {

// Has systemd move this process from the cgroup `own` into a new scope with delegation, as
// `systemd-run --scope -p Delegate=yes` would, and returns the scope's cgroup. Throws if it will not.
std::filesystem::path enter_delegated_scope(const std::filesystem::path& own);

} // namespace usbox
