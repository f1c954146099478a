#pragma once

// Says what a reading did to the files, and what it leaves unexplained.

#include "harness/intake/drafts.hpp"

namespace usbox {

// What lies beside one program's reading.
struct Surroundings {
    // Other programs take these, or they are the instructor's or prebuilt.
    std::set<const WorkFile*> explained;
    // Work that only an earlier attempt had.
    std::vector<std::string> earlier;
    // Earlier attempts' archives and folders of litter, which nothing has looked into.
    std::vector<std::string> unopened;
};

// Those that are neither among `files` nor explained.
std::vector<const WorkFile*> unused_files(const WorkFiles& work, const NamedFiles& files,
                                          const Surroundings& around);

// With a note for each repair, and a doubt for each thing that may be the cause of a low score.
Reading explain(const WorkFiles& work, const ProgramNeeds& needs, const ReadingDraft& draft,
                const Surroundings& around);

} // namespace usbox
