#pragma once

#include "harness/intake/file_names.hpp"
#include "harness/intake/parcel.hpp"
#include "harness/os/file.hpp"

namespace usbox {

// How matching looks into the files that were handed in. Each function takes an Item's source.
struct FileAccess {
    std::function<os::Contents(const std::filesystem::path&)> contents;
    std::function<bool(const std::filesystem::path&)> is_executable;
};

// Gives each program its readings of an opened parcel, and each file its fate. Throws
// std::invalid_argument, with the reason, if one of the parcel's renames cannot be made.
void match_files(const Suite& suite, Parcel& parcel);
void match_files(const Suite& suite, Parcel& parcel, const FileAccess& access);

} // namespace usbox
