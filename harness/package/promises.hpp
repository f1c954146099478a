#pragma once

// Compares what an example submission did with what its folder promises.

#include "harness/model/result.hpp"
#include "harness/package/package.hpp"

namespace usbox {

// The most CPU time of the promise's cases that ran to their end.
std::optional<Duration> slowest_finished(const Promise& promise, const Sheet& sheet);

Sheet skipped_sheet(const Example& example, const std::string& reason);

// Judges a sheet that was run with room beyond `time_limit`. Afterwards a result has failed only if it breaks
// a promise, and a last one, called "promise", stands for the whole.
void hold_to_promises(const Package& package, const Example& example, Duration time_limit, Sheet& sheet);

} // namespace usbox
