#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace usbox {

// Those in which there is a starter, by the names of their presets.
std::vector<std::string_view> starter_languages();

// Writes the starter suite, and returns its files, the suite's own first. Throws UsageError rather than write
// over anything, and for an unknown language.
std::vector<std::filesystem::path> write_starter_suite(const std::filesystem::path& folder,
                                                       std::string_view language);

} // namespace usbox
