#pragma once

// From evidence to points. The rules:
// - A case that passes earns its points, or the credit that a judge gave it.
// - A group aggregates its parts, and scores nothing unless it passes.
// - A group's score is spread back over its results, in proportion to what each earned by itself, so the
//   results' points always add up to the whole.
// - A result's maximum is what it would get if every case passed in full.
// - Entries that are extra, penalties or manual are scored alike, and then counted as counting.hpp says.
// - A score above a node's bound is the judge's fault, and so a harness error in each of its results. So is a
//   case's score that is missing where it is required, or given where it is refused.

#include "harness/model/result.hpp"
#include "harness/suite/rubric.hpp"

#include <map>

namespace usbox {

struct Award {
    Points points;
    Points max_points;
    Points stake;
    Points deduction;
    Counting counting = Counting::regular;
    bool is_manual = false;
};

// Awards that are given outright, by the result's name. They stand in place of the rubric's.
using Marks = std::map<std::string, Award>;

struct GroupScore {
    bool passed = false;
    double score = 0;
};

struct Score {
    std::vector<Award> awards;                 // In the order of Evidence::tests.
    std::map<std::string, GroupScore> groups;  // Each node but the entries, by name. The whole is "".
    std::map<std::size_t, std::string> faults; // The results that are harness errors, and why.
};

Score score(const Rubric& rubric, const Evidence& evidence, const Marks& marks = {});

} // namespace usbox
