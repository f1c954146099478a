#pragma once

// Which folder of a submission a program's patterns are meant for.

#include "harness/intake/program_needs.hpp"

namespace usbox {

// One of a program's patterns, in the light of what was handed in.
struct WantedPattern {
    enum class Role : std::uint8_t { required, one_of, optional };

    std::string text; // As the suite has it.
    std::string glob; // Empty if it names one file.
    Role role = Role::required;
};

// Names come before globs. A name that was handed in as a folder becomes a glob.
std::vector<WantedPattern> patterns_for(const WorkFiles& work, const ProgramNeeds& needs);

// Whether a file could be the one that a pattern names, wherever it lies.
bool could_be_named(const WorkFile& file, std::string_view wanted, const ProgramNeeds& needs);

// The likeliest few, best first, each with its closing slash or empty. There is always one.
//
// A folder is likelier if, in this order: staff named a file in it; it has more of the wanted names; it
// satisfies more globs; it has work that is not auxiliary; it is not set aside; it is nearer the top; it has
// more telling files, which the suite knows or which are called main. But a folder with no telling file gives
// way to a deeper one that has some, unless it imports from it.
std::vector<std::string> likely_roots(const WorkFiles& work, const ProgramNeeds& needs,
                                      std::span<const WantedPattern> patterns);

// The deepest folder that holds them all.
std::string common_folder(std::span<const WorkFile* const> files);

} // namespace usbox
