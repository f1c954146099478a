#pragma once

#include "harness/judge/executor.hpp"
#include "harness/judge/plan.hpp"
#include "harness/judge/updater.hpp"

namespace usbox {

// One try at a test.
struct Trial {
    std::vector<TestEvidence> results;
    bool is_doubtful = false; // It might have gone otherwise with the machine to itself.
};

// Runs a test's steps in one working folder, until one does not go as expected. A failure is in the results;
// only an Interruption is thrown. `updater` is null unless expected files are to be written.
Trial run_test(const Plan& plan, const Test& test, Executor& executor, Updater* updater, EventLog& log);

} // namespace usbox
