#pragma once

// Compares what an example submission did with what its folder promises.

#include "harness/model/result.hpp"
#include "harness/package/package.hpp"

namespace usbox {

// Scores an example that was run with room beyond `time_limit`. In the sheet a result has failed only if it
// breaks a promise, and a last one, called "promise", stands for the whole. Evidence without tests is of an
// example that could not be run.
Sheet hold_to_promises(const Package& package, const Example& example, Duration time_limit,
                       Evidence evidence);

} // namespace usbox
