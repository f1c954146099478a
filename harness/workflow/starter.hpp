#pragma once

#include <filesystem>
#include <vector>

namespace usbox {

// Writes the starter suite, and returns its files, the suite's own first. Throws UsageError rather than write
// over anything.
std::vector<std::filesystem::path> write_starter_suite(const std::filesystem::path& folder);

} // namespace usbox
