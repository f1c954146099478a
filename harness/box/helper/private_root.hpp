#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

namespace usbox::helper {

// Creates a folder for programs to write in, and opens it.
os::Fd make_scratch_folder(const std::string& path, mode_t mode);

// The file tree that programs see in `namespaces` isolation: read-only grants, a few devices, their own
// /proc, and three writable folders on one tmpfs. The helper itself stays in the host's tree.
class PrivateRoot {
public:
    // Must be in a mount namespace of its own. Covers the box's folder with a tmpfs.
    explicit PrivateRoot(const protocol::Setup& setup);

    // For a template, in a copy of the helper's mount namespace: opens the tree, with the /proc of its own
    // PID namespace.
    static os::Fd with_own_proc(const protocol::Setup& setup);

    // Builds the tree, and returns its writable folders.
    std::vector<os::Fd> furnish(const protocol::Furnish& request);
    [[nodiscard]] int fd() const { return fd_.get(); }

private:
    void lay_foundation(std::optional<Bytes> capacity);
    void mount_scratch(std::optional<Bytes> capacity) const;
    void add_devices() const;
    void add_accounts() const;
    void graft(const protocol::Grant& grant) const;
    void make_parents(const std::string& path) const;

    std::string root_;
    std::optional<uid_t> uid_;
    os::Fd fd_;
};

} // namespace usbox::helper
