#include "harness/build/build_files.hpp"

#include <filesystem>

namespace usbox {

const BuildFile* find_file(std::span<const BuildFile> files, std::string_view path) {
    if (path.empty() || path.starts_with("/usr/")) {
        return nullptr;
    }
    const std::string normal = "/" + std::filesystem::path(path).lexically_normal().native();
    const BuildFile* longest = nullptr;
    const BuildFile* in_subfolder = nullptr;
    for (const BuildFile& file : files) {
        const std::string name = "/" + file.name;
        if (normal.ends_with(name) && (longest == nullptr || longest->name.size() < file.name.size())) {
            longest = &file;
        } else if (name.ends_with(normal)) {
            in_subfolder = &file;
        }
    }
    return longest != nullptr ? longest : in_subfolder;
}

} // namespace usbox
