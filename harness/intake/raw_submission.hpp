#pragma once

#include "harness/intake/tree.hpp"
#include "harness/suite/suite.hpp"

#include <map>

namespace usbox {

// An instructor's ruling that a file which was handed in is the one of another name.
struct Rename {
    std::string path;
    std::string name;
};

// Where the bytes of a submission's files lie, by place in Submission::files. A file that was left packed
// has no entry.
using FileSources = std::map<std::size_t, std::filesystem::path>;

// All that one student handed in, under the names that they gave it.
struct RawSubmission {
    Submission submission; // Without its programs' files yet.
    std::vector<Item> items;
    std::vector<Item> superseded; // The files of earlier attempts, the latest first.
    std::vector<Rename> renames;
    Quota quota;
    FileSources sources; // Filled when its files are matched.

    // Each takes any bytes, and says the same thing only once.
    void note(const std::string& text);
    void review(const std::string& text);
};

// Leaves only regular files with safe paths: unpacks archives, but for those that the suite asks for, lists
// litter in Submission::files, and follows links within the raw submission. Anything else is a reason for
// review. A file that the suite cannot need is left with an empty source.
void unpack_submission(const Suite& suite, RawSubmission& raw, UnpackFolder& unpack_folder);

} // namespace usbox
