#pragma once

#include "harness/runner/builder.hpp"
#include "harness/runner/updater.hpp"

namespace usbox {

// What all the tests of one entry share, once its programs are built.
struct Plan {
    const Suite& suite;
    const Entry& entry;
    std::vector<const Build*> builds;   // In the order of Entry::programs.
    std::span<const std::string> cases; // That its report must have. Empty if it is the reference's.
    std::shared_ptr<const Stage> stage;
    std::vector<Placement> files;
    std::optional<Judgement> obstacle; // Stands for every run: a build failed, or a mount is refused.
};

Plan make_plan(const Suite& suite, const Entry& entry, std::vector<const Build*> builds, Stages& stages);

// Runs one test and judges it. A failure is in the results. Only an Interruption is thrown.
// `updater` is null unless expected files are to be written.
std::vector<TestResult> run_test(const Plan& plan, const Test& test, Worker& worker, Updater* updater,
                                 EventLog& log);

// `result` under each name that the test reports.
std::vector<TestResult> for_each_case(const Entry& entry, std::span<const std::string> cases,
                                      TestResult result);

} // namespace usbox
