#pragma once

#include <filesystem>
#include <string>

namespace usbox {

// Whether a path without links is /usr, or one of its folders that are too large to walk and change only as
// the system's packages do.
inline bool is_a_system_folder(const std::filesystem::path& real) {
    if (real.parent_path() != "/usr") {
        return real == "/usr";
    }
    const std::string name = real.filename();
    return name == "bin" || name == "sbin" || name == "include" || name == "share" || name.starts_with("lib");
}

} // namespace usbox
