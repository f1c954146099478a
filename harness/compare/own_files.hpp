#pragma once

#include <span>
#include <string>
#include <string_view>

namespace usbox {

// A file in a program's working folder.
struct ProgramFile {
    std::string name;
    bool is_own = false;   // The submission's, and not the suite's.
    std::string_view text; // Of an own file.
};

// The submission's file that a tool means by `path`. Null for one of the suite or the system, and if the path
// could be either of two files. A relative path may start from any folder within the working one.
const ProgramFile* find_own_file(std::span<const ProgramFile> files, std::string_view path);

} // namespace usbox
