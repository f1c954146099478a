#pragma once

#include "harness/box/protocol.hpp"
#include "harness/model/outcome.hpp"
#include "harness/supervisor/enforcer.hpp"

namespace usbox {

// Reads and logs the helper's wait4 results.
Exit reap(const protocol::Ended& ended, const Enforcer& enforcer, const EventLog& log);

} // namespace usbox
