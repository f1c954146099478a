#pragma once

// Which of a program's sources are likeliest to start it, as far as their names and text show. The toolchain
// has the last word.

#include "harness/intake/import_graph.hpp"

namespace usbox {

struct EntryRanking {
    std::vector<std::string> names; // The likeliest first. It may be the instructor's.
    bool is_open = false;           // Nothing tells the first from the second.
    // Each of these could be the program, and no name or ruling says which is. There are none, or several.
    std::vector<std::string> rivals;
    // Sources that neither the first, the suite nor any other source refers to.
    std::vector<std::string> loose;
    std::string driver; // A source of the instructor's that a student's stray main may have displaced.
};

// `asked` are the files that the program's patterns took. No other of the student's can start it.
EntryRanking rank_entry_points(const WorkFiles& work, const ProgramNeeds& needs, const NamedFiles& files,
                               const std::set<const WorkFile*>& asked);

} // namespace usbox
