#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace usbox {

// A file that a build was given.
struct BuildFile {
    std::string name; // In the working folder.
    std::string_view text;
    bool is_secret = false; // Hidden tests use it.
};

// The file that a tool means by `path`, which may be absolute or start from a subfolder. Null if there is
// none.
const BuildFile* find_file(std::span<const BuildFile> files, std::string_view path);

// Without its line ending. Empty if the file is shorter.
std::string_view line_of(const BuildFile& file, std::size_t number);

} // namespace usbox
