#include "tests/workspace.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"

namespace usbox::testing {

Workspace::Workspace() : folder_("/var/tmp", [](const os::Fd& folder) { os::empty_directory(folder); }) {
    ::umask(022);
    std::filesystem::permissions(path(), std::filesystem::perms::all);
}

void Workspace::write(const std::string& name, std::string_view text, mode_t mode) const {
    const std::filesystem::path file = path() / name;
    std::filesystem::create_directories(file.parent_path());
    os::replace_file(file, text);
    std::filesystem::permissions(file, static_cast<std::filesystem::perms>(mode));
}

std::string Workspace::read(const std::string& name) const {
    return os::try_read(path() / name).value_or("");
}

} // namespace usbox::testing
