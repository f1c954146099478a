#pragma once

#include "harness/model/placement.hpp"
#include "harness/model/units.hpp"
#include "harness/os/fd.hpp"

#include <filesystem>
#include <vector>

namespace usbox {

// The harness's hold on the folders that a box's programs can write to.
class Scratch {
public:
    // `folders` are new, with the working folder first and the temporary one next. `own_tmpfs` says that
    // nothing else shares their file system.
    Scratch(std::vector<os::Fd> folders, bool own_tmpfs, std::optional<uid_t> owner);

    // Only before a program has run: it would follow the program's links.
    void place(const Placement& file) const;
    [[nodiscard]] const os::Fd& work() const { return folders_[0].fd; }
    [[nodiscard]] const os::Fd& temporary() const { return folders_[1].fd; }

    // What the folders hold beyond their fresh state, with each entry counting for at least a page.
    // Nothing if they are nested too deeply to measure.
    [[nodiscard]] std::optional<Bytes> used() const;
    // Whether the host's own disk under them is out of space.
    [[nodiscard]] bool host_is_full() const;

    [[nodiscard]] bool is_in_memory() const { return in_memory_; }

    // Lets the next run into a working folder that the last one has locked.
    void reopen() const;
    // Removes what programs left. False unless the folders can no longer be told from fresh ones.
    [[nodiscard]] bool restore() const;

private:
    // All that a program can change about a folder, but for what it holds.
    struct Metadata {
        std::uint16_t mode;
        std::uint32_t group;
        std::uint64_t size;
        std::uint64_t inode;
        std::uint64_t attributes;
        std::chrono::nanoseconds accessed;
        std::chrono::nanoseconds modified;
        ssize_t attribute_names;
        int flags;

        bool operator==(const Metadata&) const = default;
    };
    struct Folder {
        os::Fd fd;
        Metadata fresh;
        std::vector<std::string> fixtures; // The way to grants that lie beneath it.
        std::vector<Metadata> fresh_fixtures;
    };
    struct Occupancy {
        Bytes bytes;
        std::uint64_t entries = 0;
    };

    static Metadata metadata_of(const os::Fd& folder, const std::string& name = {});
    static std::vector<Metadata> metadata_of_fixtures(const Folder& folder);
    [[nodiscard]] bool restore(const Folder& folder) const;
    [[nodiscard]] Occupancy tmpfs_occupancy() const;
    void hand_over(const std::filesystem::path& name) const;

    std::vector<Folder> folders_;
    bool own_tmpfs_;
    bool in_memory_;
    std::optional<uid_t> owner_;
    Occupancy fresh_;
};

} // namespace usbox
