#pragma once

// Collects the results of a submission's tests, which finish in any order, into its evidence.

#include "harness/suite/suite.hpp"

namespace usbox {

// The results of each of a suite's tests. Those of a test that has not finished are empty.
using ResultsByTest = std::vector<std::vector<TestEvidence>>;

// A test that has not finished gets `unfinished`, and leaves the evidence incomplete.
Evidence collect_evidence(const Suite& suite, const Submission& submission, ResultsByTest results,
                          const TestEvidence& unfinished);

// For a submission that could not be run at all: every test is a harness error.
Evidence unjudged_evidence(const Suite& suite, const Submission& submission, const std::string& reason);

} // namespace usbox
