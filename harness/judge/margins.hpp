#pragma once

// How close a run came to its limits.

#include "harness/model/outcome.hpp"

namespace usbox {

// Whether a run that broke a time limit might not have, with the machine to itself. An endless loop, a
// sleeper and a loop that sleeps and checks would, and are not worth running twice.
bool load_may_have_decided(const Outcome& outcome);
// The first limit of which a run used more than four fifths.
std::optional<Limit> limit_nearly_reached(const Outcome& outcome, const Limits& limits);

} // namespace usbox
