#pragma once

// Finds a result for each case that a framework's first run did not report. The rules:
// - A run that reports some of its cases is followed by a run of the rest.
// - After the first run that breaks, a run of no cases shows whether loading them is enough to break it.
//   If so, and they are in several modules, each module is tried so. What cannot be loaded fails at once.
// - Any other run that reports nothing is split: in halves, or case by case if it ran out of time, since each
//   half that loops costs a whole limit. A case that breaks a run by itself gets that run's verdict.
// - Then the cases that broke nothing run together, since one may build on another.
// - Last, if an open case failed in a run with a secret one, the open cases run alone, for their messages.
// Every run has the test's whole limits.

#include "harness/judge/framework_hooks.hpp"
#include "harness/judge/framework_run.hpp"
#include "harness/judge/test_run.hpp"

namespace usbox {

struct Framework {
    // Runs it again, in a fresh folder. Empty if it must not be.
    std::function<FrameworkRun(const CaseSelection&)> rerun;
    bool may_have_secrets = false; // It has a way to hide a case.
};

Trial judge_cases(const Entry& entry, const FrameworkRun& first, const Framework& framework);

} // namespace usbox
