#pragma once

// The ways to read one program's files, before they are explained.

#include "harness/intake/entry_ranking.hpp"
#include "harness/intake/pattern_match.hpp"

namespace usbox {

struct ReadingDraft {
    const PatternMatch* match = nullptr;
    NamedFiles files;
    EntryRanking entry_points;
    std::set<std::string> only_included; // As in a Reading.
    std::map<const WorkFile*, std::set<Repair>> repairs;
};

inline constexpr std::size_t most_readings = 8;

// No two are alike, so a clean submission has one.
//
// The first is the work as handed in. It has only those repairs without which it could not work although it
// might build: names that the suite or an import asks for, and execute bits and line ends of scripts.
// The others are for when it fails to build or start. They go on to repair encodings, take off suffixes, add
// sources that were not asked for, leave out sources that nothing uses, and try other versions and folders.
std::vector<ReadingDraft> draft_readings(const WorkFiles& work, const ProgramNeeds& needs,
                                         std::span<const PatternMatch> matches);

} // namespace usbox
