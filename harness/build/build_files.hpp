#pragma once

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

} // namespace usbox
