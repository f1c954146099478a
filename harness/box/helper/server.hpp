#pragma once

#include "harness/box/channel.hpp"

namespace usbox::helper {

// The helper's whole life: confines itself, then answers the harness until it hangs up or a step fails.
[[noreturn]] void serve(const protocol::Channel& harness, const protocol::Channel& keeper,
                        const protocol::Setup& setup, protocol::Board& board);

} // namespace usbox::helper
