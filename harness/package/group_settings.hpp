#pragma once

// What testdata.yaml or test_group.yaml says about a folder of test data.

#include "harness/package/config.hpp"
#include "harness/suite/rubric.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// What a folder passes on to those beneath it.
struct GroupSettings {
    std::vector<std::string> arguments;
    std::vector<std::string> validator_arguments;
    bool is_open = false;
    bool stops_at_failure = true;
    std::vector<std::string> grader_flags;
    Points accepted{.numerator = 1};
    Points rejected;
};

// Lays the file's settings over those that `settings` has inherited.
void read_settings(Config& config, GroupSettings& settings);

// The last of the grader flags that say how verdicts combine, such as "first_error".
std::string_view verdict_mode(const GroupSettings& settings);
// Scores a group as the legacy format does.
void apply_grader_flags(Config& config, const GroupSettings& settings, Rubric& group);
// Scores `secret`, or a group in it, as the format of 2025-09 does.
void apply_aggregation(Config& config, bool has_groups, Rubric& group);

// Whether a validator's scores can make a node's as great as they like.
bool is_unbounded(const Rubric& node, bool has_custom_scores);

// Moves out every case beneath a group.
std::vector<Rubric> take_leaves(Rubric& group);

} // namespace usbox
