#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

namespace usbox::helper {

// The System V objects and POSIX message queues of the box's IPC namespace. Removing them frees their
// memory at once, whereas dropped namespaces drain so slowly on some kernels that new ones are refused.
class IpcObjects {
public:
    // Must be in IPC and mount namespaces of its own.
    explicit IpcObjects(const protocol::Setup& setup);
    // For a template, which is given the result of `open_queues`.
    explicit IpcObjects(os::Fd queues) : queues_(std::move(queues)) {}

    // Once the first constructor has run in the box. Without message queues, it is an empty folder. No ".."
    // leads out of the result.
    static os::Fd open_queues(const protocol::Setup& setup);

    // False if something remains.
    [[nodiscard]] bool clear() const;
    // It reads no name or key of a run's.
    [[nodiscard]] bool is_empty() const;

private:
    os::Fd queues_; // Empty if the kernel has no message queues.
};

} // namespace usbox::helper
