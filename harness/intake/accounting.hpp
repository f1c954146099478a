#pragma once

// Says what a reading did to the files, and what it leaves unexplained.

#include "harness/intake/drafts.hpp"

namespace usbox {

// What lies beside one program's reading.
struct Surroundings {
    std::set<const WorkFile*>
        explained;                    // Other programs take these, or they are the instructor's or prebuilt.
    std::vector<std::string> earlier; // Work that only an earlier attempt had.
};

// With a note for each repair, and a doubt for each thing that may be the cause of a low score.
Reading explain(const WorkFiles& work, const ProgramNeeds& needs, const ReadingDraft& draft,
                const Surroundings& around);

// Why staff must look at a submission that lacks a wanted file, or nothing if it plainly lacks it.
std::optional<std::string> doubt_about_missing(const WorkFiles& work, const PatternMatch& match,
                                               const Surroundings& around);

} // namespace usbox
