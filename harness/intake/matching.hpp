#pragma once

#include "harness/intake/file_names.hpp"
#include "harness/intake/raw_submission.hpp"
#include "harness/os/file.hpp"

namespace usbox {

// How matching looks into the files that were handed in. Each function takes an Item's source.
struct FileAccess {
    std::function<os::Contents(const std::filesystem::path&)> contents;
    std::function<bool(const std::filesystem::path&)> is_executable;
};

// Gives each program its readings of an unpacked submission, and each file its fate. Throws
// std::invalid_argument, with the reason, if one of the raw submission's renames cannot be made.
void match_files(const Suite& suite, RawSubmission& raw);
void match_files(const Suite& suite, RawSubmission& raw, const FileAccess& access);

} // namespace usbox
