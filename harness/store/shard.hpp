#pragma once

#include "harness/course/terms.hpp"
#include "harness/score/score.hpp"

namespace usbox {

// What running a suite has shown, with all that is needed to score it without the suite.
struct RunRecord {
    Report heading; // Without sheets.
    Rubric rubric;
    std::vector<Evidence> evidence;     // For each submission.
    std::map<std::string, Marks> marks; // By the submission's id.
};

struct ShardNumber {
    unsigned index = 1; // From 1.
    unsigned count = 1;
};

// The visible names of all a suite's tests, whichever of them are selected.
struct TestNames {
    std::vector<std::string> tests;
    std::vector<std::string> reports; // The entries whose cases are named only by running them.
};

// One machine's part of a run, with all that `merge` needs.
struct Shard {
    ShardNumber number;
    std::string fingerprint;         // Of all that the shards must have in common.
    RunRecord record;                // With its own submissions and tests only.
    std::vector<Origin> submissions; // The whole class's.
    Terms terms;
    TestNames names; // Empty for grade, and in a shard that an earlier version stored.
};

} // namespace usbox
