#pragma once

// The blank marks table in an output folder. Staff type in it, so no such file is ever written over: where
// the class or its entries have outgrown marks.csv, a new table is marks-2.csv, and so on.

#include "harness/model/result.hpp"

#include <filesystem>
#include <optional>
#include <string>

namespace usbox {

struct MarksFile {
    std::filesystem::path path;
    std::string text;
};

// The one to write, if any. Notes in the report each table of the folder's whose marks were not used.
std::optional<MarksFile> new_marks_file(const std::filesystem::path& folder, Report& report);

} // namespace usbox
