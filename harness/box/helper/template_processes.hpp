#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

#include <span>
#include <vector>

namespace usbox::helper {

// The keeper's part in a box's templates: it starts them, and ends them. They need `namespaces` isolation.
class TemplateProcesses {
public:
    // `board` is the file of the Board, and `entrances` are those of the box's cgroup.
    TemplateProcesses(const protocol::Setup& setup, const os::Fd& board, std::span<const os::Fd> entrances)
        : setup_(setup), board_(board), entrances_(entrances) {}

    // If it fails, the harness finds the template's sockets closed.
    void start(const protocol::StartTemplate& request, std::vector<os::Fd> descriptors);
    void fill(std::vector<pollfd>& fds) const;
    // Ends those whose door the harness has shut.
    void attend();

private:
    struct Process {
        pid_t pid;
        os::Fd door;
    };

    [[noreturn]] void become_template(protocol::Start start, std::vector<os::Fd> descriptors) const;

    const protocol::Setup& setup_;
    const os::Fd& board_;
    std::span<const os::Fd> entrances_;
    os::Fd library_;
    std::vector<Process> processes_;
};

} // namespace usbox::helper
