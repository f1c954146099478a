#pragma once

// Walks folders whose contents a hostile program chose: no link is followed, and neither missing
// permissions nor depth stops the walk.

#include "harness/os/fd.hpp"

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace usbox::os {

// Without "." and "..", in no particular order. Empty if the folder has been removed.
std::vector<std::string> list_directory(const Fd& directory);
// Empty if there is no such folder.
std::vector<std::string> list_directory(const std::string& path);
// The names of its links, and of entries whose type the file system does not tell. Nothing if it cannot be
// read.
std::optional<std::set<std::string>> possible_links_in(const std::string& path);

// Removes everything beneath `directory`, but for the entries named in `keep`.
void empty_directory(const Fd& directory, std::span<const std::string> keep = {});

struct TreeSize {
    std::uint64_t bytes = 0;
    std::uint64_t entries = 0;
    bool too_deep = false; // Part of the tree lies below `max_depth`, and was not measured.
};
inline constexpr int max_depth = 128;
// May run while the tree changes.
TreeSize measure_tree(const Fd& directory);

// Opens the regular file at the relative `path` for reading. The result is empty, with errno set, if
// it is missing, is anything else (EINVAL), or is reached through a link (ENOTDIR).
Fd open_regular_beneath(const Fd& directory, const std::string& path);

} // namespace usbox::os
