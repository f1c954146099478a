#pragma once

// What the name of a submitted file says about it. Paths have / between their names.

#include "harness/suite/suite.hpp"

namespace usbox {

std::string_view name_of_file(std::string_view path);
// With its closing slash, or empty.
std::string_view folder_of(std::string_view path);
// In lower case, with its dot.
std::string extension_of(std::string_view path);

// Without the last thing that an upload, a download or an editor added, as in main-1.c, "main (2).c" and
// main.c.txt. Nothing if there is no such thing.
std::optional<std::string> without_suffix(std::string_view name);
// Whether a file is called `wanted`, but for letter case and such suffixes.
bool is_spelling_of(std::string_view name, std::string_view wanted);

std::vector<std::string> all_patterns(const Wanted& wanted);
// Whether the suite asks for a file of this name, in any folder. A glob counts only if it names an extension.
bool is_wanted(const Suite& suite, std::string_view name);
// Whether a person might have meant this file as their work.
bool could_be_work(const Suite& suite, std::string_view path);
// Whether it is named as an archive, or in a way that could hide one.
bool may_be_archive(std::string_view path);
// False for a file whose bytes no reading could use, so that it can stay packed. `path` may begin with any
// folders of the download's.
bool may_be_needed(const Suite& suite, std::string_view path);

} // namespace usbox
