#pragma once

// Which of a package's files exist, as far as the format is concerned.

#include "harness/model/placement.hpp"

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// A name has only letters, digits and "_.-", and starts with neither a dot nor a dash. The format has a judge
// behave as if any other file or folder had been removed.
bool is_package_name(std::string_view name);

// Those that the format allows, in the order of their bytes.
std::vector<std::string> names_in(const std::filesystem::path& folder);
// A file under its own name, or all that the format allows beneath a folder.
std::vector<Placement> files_of(const std::filesystem::path& path);

// What is ignored for its name in the folders that judging reads, and may have been meant to count. Dot files
// are left out. Each path is visible text, relative to the package.
std::vector<std::string> misnamed_in(const std::filesystem::path& package);

} // namespace usbox
