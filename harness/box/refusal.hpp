#pragma once

#include "harness/box/protocol.hpp"

#include <string>

namespace usbox {

// Why a run that failed after `refusal` cannot be judged, with the remedy. It quotes nothing of the
// program's.
std::string describe(protocol::Refusal refusal);

} // namespace usbox
