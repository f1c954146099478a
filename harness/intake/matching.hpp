#pragma once

#include "harness/intake/parcel.hpp"

namespace usbox {

// Whether a file is called `wanted`, but for letter case and what a second upload or download adds, as in
// main-1.c and "Main (2).c".
bool is_spelling_of(std::string_view name, std::string_view wanted);
// Whether the suite asks for a file of this name, in any folder. A glob counts only if it names an extension.
bool is_wanted(const Suite& suite, std::string_view name);
// Whether a person might have meant this file as their work.
bool could_be_work(const Suite& suite, std::string_view path);

// Finds each program's files in an opened parcel, with a note for each repair and a review for each doubt.
void match_files(const Suite& suite, Parcel& parcel);

} // namespace usbox
