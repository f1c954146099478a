#pragma once

// An example submission runs with room beyond the time limit. This reads its results as the package does.

#include "harness/model/evidence.hpp"
#include "harness/package/package.hpp"

#include <map>
#include <optional>
#include <string>

namespace usbox {

// Nothing for a case that did not run.
std::optional<PackageVerdict> package_verdict(const TestEvidence& result);
// Of the cases that ran, by name.
std::map<std::string, PackageVerdict> package_verdicts(const Evidence& evidence);

// The evidence as it would be had each case been held to the limit. The times stay as they were measured.
Evidence at_time_limit(Evidence evidence, Duration limit);
// Drops the results after the first case that was ended for time, since which of them ran is up to chance.
void stop_at_time_limit(Evidence& evidence);

// The most CPU time of the promise's cases that ran to their end.
std::optional<Duration> slowest_finished(const Promise& promise, const Evidence& evidence);
bool was_ended_for_time(const Promise& promise, const Evidence& evidence);

} // namespace usbox
