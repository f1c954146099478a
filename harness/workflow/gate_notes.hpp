#pragma once

// What staff are told when a suite that has gates grades a class.

#include "harness/store/shard.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Notes the tests that count for nobody, those that the reference is known to fail, and for each student
// those that passed only on a retry.
void note_gates(const Suite& suite, RunRecord& record);

} // namespace usbox
