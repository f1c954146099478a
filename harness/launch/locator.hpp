#pragma once

#include "harness/box/view.hpp"

#include <set>

namespace usbox {

// Finds programs as the sandbox would, before they run. A program whose interpreter or libraries the
// sandbox cannot see would fail like a faulty one, so each function throws instead, naming the
// `mounts:` line to add.
class Locator {
public:
    // `path` and `library_path` are the run's PATH and LD_LIBRARY_PATH.
    Locator(const View& view, std::string_view path, std::string_view library_path)
        : view_(view), path_(path), library_path_(library_path) {}

    // The file that a bare name stands for. Empty if only the run itself can tell.
    std::filesystem::path find(const std::string& name);
    // Checks a host file that is to run at `path`, where the view shows it or a copy of it.
    void check(const std::filesystem::path& path, const std::filesystem::path& program);
    // Checks a host file that is to run as `name` in the working folder.
    void check_copy(const std::string& name, const std::filesystem::path& source);

private:
    void require_shown(const std::filesystem::path& path, const std::string& role) const;
    void check_contents(const std::string& name, const std::filesystem::path& file,
                        const std::filesystem::path& origin);
    void check_script(const std::string& name, std::string_view text);
    void check_library(const std::string& name, const std::string& library, const std::string& search_path);

    const View& view_;
    std::string_view path_;
    std::string_view library_path_;
    std::set<std::filesystem::path> checked_;
};

} // namespace usbox
