#pragma once

#include "harness/runner/batch_context.hpp"
#include "harness/runner/warm_trust.hpp"

namespace usbox {

// Runs one test of a batch, as often as fairness and the batch's options ask, with a log. `index` is its
// place in the suite's tests.
std::vector<TestEvidence> run_test_task(const BatchContext& batch, const Submission& submission,
                                        const Plan& plan, std::size_t index, WarmTrust& trust);

} // namespace usbox
