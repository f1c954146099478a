#pragma once

#include <sys/types.h>

namespace usbox {

// The user ids that boxes lease, the lowest free one first. They are above what useradd assigns, between two
// ranges of systemd's, and within a container's 65,536.
inline constexpr uid_t first_uid = 60706;
inline constexpr uid_t last_uid = 61183;

} // namespace usbox
