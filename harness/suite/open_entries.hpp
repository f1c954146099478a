#pragma once

// Which entries of a suite may be handed to students, with their files. An entry is left out if:
// 1. It is hidden, in whole or in part, is released later, is generated, or is marked by hand.
// 2. It needs a file of the reference's or of a generator's, a file that has most of the lines of one, such
// as a
//    buggy variant, or one in the reference's folder that submissions are not built with.
// 3. It needs code that may hold a secret entry's data. A secret entry keeps none in the code that it shares,
//    if it brings its own: a file that no open entry has, calls, a generator, or input of more than one word.

#include "harness/suite/suite.hpp"

namespace usbox {

struct OpenEntries {
    std::set<std::size_t> entries;
    std::set<std::filesystem::path> data;  // Their inputs and answers, and their cases' own files.
    std::set<std::filesystem::path> files; // All else that they need.
    std::vector<std::string>
        left_out; // A line of visible text for each entry that is open, but is not among them.
    std::vector<std::string> conditional; // The quoted names of those that need an entry which is left out.
};

// Staff vouch that the `shared` files are no secret, which lifts rule 3 and all but the first case of rule 2.
OpenEntries choose_open_entries(const Suite& suite, const std::set<std::filesystem::path>& shared);

// Whether `text` has more than half of the telling lines of `model`, whatever their white space.
bool has_most_lines_of(std::string_view text, std::string_view model);

} // namespace usbox
