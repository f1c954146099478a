#pragma once

// The names that a program's files may be given. Each function is one rule.

#include "harness/intake/pattern_match.hpp"

namespace usbox {

// The files of a match under the names that the suite and their imports ask for. A header or module that is
// imported by the name that it came with keeps that name too.
NamedFiles with_needed_names(const WorkFiles& work, const ProgramNeeds& needs, const PatternMatch& match);
// Files that import each other as parts of a package go back into its folder, with all its other modules.
NamedFiles within_package(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
                          NamedFiles files);
// Of files that then share a name, the one that had it stays.
NamedFiles without_suffixes(const WorkFiles& work, const ProgramNeeds& needs, const PatternMatch& match,
                            const NamedFiles& files);
// As a language demands that names a file after what it declares.
NamedFiles with_declared_names(const WorkFiles& work, const ProgramNeeds& needs, const NamedFiles& files);
// As they were handed in, for a build script that names them so.
NamedFiles with_own_names(const NamedFiles& files, bool keeps_suffixes);
// Each file is exchanged for another version of it from the same folder, if there is one.
NamedFiles with_other_versions(const WorkFiles& work, NamedFiles files);

} // namespace usbox
