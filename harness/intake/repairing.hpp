#pragma once

// Which repairs a submitted file gets.

#include "harness/intake/program_needs.hpp"

namespace usbox {

enum class Repairs : std::uint8_t {
    needed, // Those whose need no build would show: of scripts, and those that a language always asks for.
    all,    // Also those that may make a failed build work.
};

// For the one of `files` that has this name. Each repair would change it.
std::set<Repair> repairs_for(const WorkFiles& work, const ProgramNeeds& needs, const std::string& name,
                             const NamedFiles& files, Repairs which);

} // namespace usbox
