#pragma once

#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct GroupResult {
    bool passed = false;
    double score = 0;
};

// Scores a package's cases by its groups, and spreads each group's score over its cases, so that their
// points add up to the whole. A score above a group's bound makes its cases harness errors. Returns each
// group by name; the whole is "".
std::map<std::string, GroupResult> award_by_groups(const ScoreGroup& tree, std::span<TestResult> results);

} // namespace usbox
