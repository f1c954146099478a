#pragma once

#include "harness/os/fd.hpp"

namespace usbox {

// A user id that nothing else on the host uses, for as long as any copy of `lock` is open.
struct UidLease {
    uid_t uid;
    os::Fd lock;
};

// For root only.
UidLease lease_uid();

} // namespace usbox
