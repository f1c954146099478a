#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

namespace usbox::helper {

// Loads the seccomp filter for this process and all that it starts. In `landlock` isolation, returns
// the descriptor on which a Mediator must answer. `basic` does without a filter where there can be none.
os::Fd load_filter(const protocol::Setup& setup);

} // namespace usbox::helper
