#pragma once

// Which of a program's files use which, as far as their text shows. This only proposes readings and puts
// them in order. The toolchain decides among them.

#include "harness/intake/program_needs.hpp"

namespace usbox {

// Adds the headers and modules that `files` import, and that no pattern took, and the files that staff have
// asked for under their own names. `root` is where they came from.
void add_imported(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
                  NamedFiles& files);

// Whether the suite names the file, or its own sources import it.
bool is_called_for(const WorkFiles& work, const ProgramNeeds& needs, std::string_view name);

// Without the sources that neither `entry_point` nor the suite leads to.
NamedFiles reachable_from(const WorkFiles& work, const ProgramNeeds& needs, const NamedFiles& files,
                          const std::string& entry_point);

// The name under which one of `imports` would find a file, if that is a spelling of its own.
std::optional<std::string> imported_spelling(const WorkFiles& work, const WordSet& imports,
                                             std::string_view name);
bool is_reserved(const WorkFiles& work, std::string_view name);

} // namespace usbox
