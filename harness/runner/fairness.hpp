#pragma once

// Keeps load, and chance, from deciding a verdict.

#include "harness/judge/test_run.hpp"
#include "harness/runner/machine.hpp"

namespace usbox {

// Runs a trial beside those of the other workers, and again alone if it is doubtful. `trial` is given the
// listener, or null, that is to hear of its runs.
std::vector<TestEvidence> run_fairly(Machine& machine, const EventLog& log,
                                     const std::function<Trial(WaitListener*)>& trial);
// Runs a test `times` times. If they do not all agree, it is flaky, and its worst run counts.
std::vector<TestEvidence> run_repeatedly(unsigned times,
                                         const std::function<std::vector<TestEvidence>()>& run);

} // namespace usbox
