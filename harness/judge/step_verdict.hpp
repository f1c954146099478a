#pragma once

#include "harness/model/evidence.hpp"

#include <set>

namespace usbox {

// What one run came to, before that is held against what the suite expects.
struct StepVerdict {
    Verdict verdict = Verdict::ok;
    std::string message;
    std::string details;
    Explanation explanation;
};

// Makes a verdict the result's own. Unless it is `as_expected`, the message says which verdicts were
// `expected`, where that does not go without saying.
void record(StepVerdict found, const std::set<Verdict>& expected, bool as_expected, TestEvidence& result);
// The same for a verdict that is as expected just if it is among those.
void record(StepVerdict found, const std::set<Verdict>& expected, TestEvidence& result);

} // namespace usbox
