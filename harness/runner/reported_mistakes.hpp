#pragma once

// Mistakes that a failed run has already pointed out, in a traceback or in the report of a suite's
// sanitizers.

#include "harness/judge/plan.hpp"

namespace usbox {

// Whether a student may be told all that a run of this test does.
bool is_wholly_open(const Entry& entry, std::span<const TestEvidence> results);

void change_explanation(TestEvidence& result, const std::function<void(Explanation&)>& change);

// Gives the results of an open test the mistake that their own texts name, if they do.
void note_reported_mistakes(const Plan& plan, const Test& test, std::span<TestEvidence> results);

} // namespace usbox
