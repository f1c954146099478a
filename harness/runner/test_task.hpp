#pragma once

#include "harness/runner/batch_context.hpp"

namespace usbox {

// Runs one test of a batch, as often as fairness and the batch's options ask, with a log.
std::vector<TestEvidence> run_test_task(const BatchContext& batch, const Submission& submission,
                                        const Plan& plan, const Test& test);

} // namespace usbox
