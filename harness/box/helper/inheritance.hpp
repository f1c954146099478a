#pragma once

// What the programs of a box get from their parent, which is the helper or a template.

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

#include <span>

namespace usbox::helper {

// Like fork, but the child is in the box's cgroup, and in the new `namespaces` that those CLONE_ flags name.
pid_t fork_into_cgroup(Accounting accounting, std::span<const os::Fd> entrances, std::uint64_t namespaces);

// What is the same for every program is done once, here, and inherited.
void prepare_inheritance(const protocol::Setup& setup);

} // namespace usbox::helper
