#pragma once

// Runs a generated test: its inputs one by one, each as an ordinary test. They go from the smallest up, so
// the first failure is the smallest that there is, and finding it costs no further run.

#include "harness/judge/test_run.hpp"

namespace usbox {

// Runs a trial as any test's is run, and again alone if it is doubtful.
using FairRun = std::function<std::vector<TestEvidence>(const EventLog&, const std::function<Trial()>&)>;

// A failure is that of its input, with a counterexample. A pass has the greatest usage and the least credit
// of any input. A survey passes unless it could not be judged, and its counterexample lists the inputs that
// failed until the program first ran out of time. Only the last input's events go to `log`.
TestEvidence run_generated(const Plan& plan, const Test& test, Executor& executor, const FairRun& fairly,
                           EventLog& log);

// The test to run again for a closer look at `result`: for a generated test, that of the input which failed.
Test test_behind(const Entry& entry, const Test& test, const TestEvidence& result);

} // namespace usbox
