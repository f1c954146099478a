#pragma once

// What a program's patterns take from a submission.

#include "harness/intake/roots.hpp"

namespace usbox {

struct PatternMatch {
    std::string root;
    NamedFiles files;
    std::set<const WorkFile*> named;       // Those that a pattern names, and no glob merely takes.
    std::vector<const WorkFile*> prebuilt; // Passed over, as are the next.
    std::vector<const WorkFile*> replaced; // By the instructor's.
    std::vector<std::string> missing;      // Patterns that had to take something and did not.
    std::size_t choices = 0;               // How many of `one_of` could have been taken.
};

// The likeliest first: one for each likely root, and for each choice among `one_of`. Only the first may
// have something missing, and then it is the only one. `student_id` is what a lone file may be named after.
std::vector<PatternMatch> match_patterns(const WorkFiles& work, const ProgramNeeds& needs,
                                         std::string_view student_id);

} // namespace usbox
