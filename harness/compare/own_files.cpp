#include "harness/compare/own_files.hpp"

#include <filesystem>

namespace usbox {
namespace {

// In every isolation mode, this ends the path of a working folder.
constexpr std::string_view working_folder = "/box/";

} // namespace

const ProgramFile* find_own_file(std::span<const ProgramFile> files, std::string_view path) {
    const std::string normal = std::filesystem::path(path).lexically_normal();
    const bool is_absolute = normal.starts_with('/');
    std::string_view relative = normal;
    while (relative.starts_with("../")) {
        relative.remove_prefix(3);
    }
    const std::string ending = "/" + std::string(relative);

    const ProgramFile* found = nullptr;
    std::size_t candidates = 0;
    for (const ProgramFile& file : files) {
        if (file.name == normal) {
            return file.is_own ? &file : nullptr;
        }
        const bool could_be_meant = is_absolute ? normal.ends_with(std::string(working_folder) + file.name)
                                                : ("/" + file.name).ends_with(ending);
        if (could_be_meant) {
            found = &file;
            ++candidates;
        }
    }
    return candidates == 1 && found->is_own ? found : nullptr;
}

} // namespace usbox
