#pragma once

#include "harness/judge/plan.hpp"
#include "harness/judge/updater.hpp"

namespace usbox {

struct Trial {
    std::vector<TestEvidence> results;
    bool is_doubtful = false; // It might have gone otherwise with the machine to itself.
};

// Runs one test and judges it. A failure is in the results. Only an Interruption is thrown.
// `updater` is null unless expected files are to be written.
Trial run_test(const Plan& plan, const Test& test, Crew& crew, Updater* updater, EventLog& log);

} // namespace usbox
