#pragma once

// What an entry's gates do to the results of its tests.

#include "harness/suite/suite.hpp"

#include <functional>
#include <span>
#include <vector>

namespace usbox {

// - A result that is skipped or excluded counts for nobody, whatever it was.
// - A known failure has passed if it failed, and failed if it passed. Any other status stays, so a harness
//   error is never excused. Nor is a build error, unless the entry only builds. This holds for the suite's
//   own programs, and a student is judged as usual.
void apply_waivers(const Entry& entry, Submission::Role role, std::span<TestEvidence> results);

// Runs a test again while a result fails that no waiver covers, up to the entry's `retries` more times. Each
// result is that of its first try that did not fail, and is flaky if it passed after one that did.
// A failure that a waiver kept from its retries is marked with that waiver, which keeps it out of the store.
std::vector<TestEvidence> run_with_retries(const Entry& entry, Submission::Role role,
                                           const std::function<std::vector<TestEvidence>()>& run);

} // namespace usbox
