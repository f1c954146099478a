#pragma once

#include "harness/box/channel.hpp"

namespace usbox::helper {

// Makes the box and forks the helper. Returns when no process of the box is left.
void run_box(const protocol::Channel& harness, const protocol::Setup& setup,
             std::span<const os::Fd> descriptors);

} // namespace usbox::helper
