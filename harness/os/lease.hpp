#pragma once

#include "harness/os/fd.hpp"

#include <filesystem>

namespace usbox::os {

// A new, uniquely named folder that is locked while its owner lives and removed afterwards. The
// kernel releases the lock of a killed owner, so another process can tell leftovers from folders in use.
class LeasedDirectory {
public:
    // Makes a folder ready for rmdir.
    using Vacate = void (*)(const Fd& directory);

    LeasedDirectory(const std::filesystem::path& parent, Vacate vacate);
    LeasedDirectory(LeasedDirectory&&) = default;
    LeasedDirectory& operator=(LeasedDirectory&&) = delete;
    ~LeasedDirectory();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const Fd& fd() const { return fd_; }

    static bool is_lease(std::string_view name);
    // Removes this user's leased folders in `parent` whose owners are gone, as far as it can.
    static void sweep(const std::filesystem::path& parent, Vacate vacate);

private:
    std::filesystem::path path_;
    Fd fd_;
    Vacate vacate_;
};

} // namespace usbox::os
