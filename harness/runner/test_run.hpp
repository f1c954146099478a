#pragma once

#include "harness/runner/builder.hpp"
#include "harness/runner/updater.hpp"

namespace usbox {

// What all the tests of one entry share, once its programs are built.
struct Plan {
    const Suite& suite;
    const Entry& entry;
    std::vector<const Build*> builds; // In the order of Entry::programs.
    bool is_idle = false;             // Each step runs a program that does nothing instead.
    std::shared_ptr<const Stage> stage;
    std::vector<Placement> files;
    std::optional<Judgement> obstacle; // Stands for every run: a build failed, or a mount is refused.
};

Plan make_plan(const Suite& suite, const Entry& entry, std::vector<const Build*> builds, Stages& stages);

// Runs one test and judges it. A failure is in the results. Only an Interruption is thrown.
// `updater` is null unless expected files are to be written.
std::vector<TestResult> run_test(const Plan& plan, const Test& test, Worker& worker, Updater* updater,
                                 EventLog& log);

} // namespace usbox
