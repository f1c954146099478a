#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace usbox {

bool is_glob(std::string_view pattern);

// What `pattern` matches beneath `base`, in natural order. *, ? and [ ] stay within a name and skip
// dot files; ** stands for any number of folders, and follows no link. Each result is written as the
// pattern is: relative to `base`, unless it is absolute.
std::vector<std::filesystem::path> glob(const std::filesystem::path& base,
                                        const std::filesystem::path& pattern);

// The folders of `pattern` before its first wildcard.
std::filesystem::path glob_root(const std::filesystem::path& pattern);

// Runs of digits compare as numbers, so 2 comes before 10.
bool natural_less(std::string_view left, std::string_view right);

} // namespace usbox
