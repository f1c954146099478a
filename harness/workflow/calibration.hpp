#pragma once

// Checks a suite before a class does, and learns from its own solutions what it does not state.

#include "harness/package/package.hpp"
#include "harness/workflow/suite_runner.hpp"

namespace usbox {

struct Calibration {
    Suite suite;
    std::vector<std::string> notes; // For staff.
};

// Runs the reference, if there is one. Throws FaultySuite unless it gets full marks, if the names of its
// cases change from run to run, or if a program of the suite's own does not build.
Calibration calibrate(const Suite& given, SuiteRunner& runner);
// Finds a package's time limit. `suite` is the package's, or a selection from it. Throws FaultySuite if there
// is no limit, or unless the suite is trusted or an accepted example passes.
Calibration calibrate(const Suite& suite, const Package& package, SuiteRunner& runner, bool is_trusted);

// Tells each report what the reference's run says of its cases. One that lists none gets those that passed.
Suite with_reported_cases(Suite suite, const Sheet& reference);

// A note for each entry with tests that a program which does nothing passes.
std::vector<std::string> find_free_points(const Suite& suite, SuiteRunner& runner);

} // namespace usbox
