#pragma once

#include "harness/os/fd.hpp"

namespace usbox::helper {

// The System V objects and POSIX message queues of the box's IPC namespace. Removing them frees their
// memory at once, whereas dropped namespaces drain so slowly on some kernels that new ones are refused.
class IpcObjects {
public:
    // Must be in IPC and mount namespaces of its own.
    explicit IpcObjects(const std::string& mount_point);

    // False if something remains.
    [[nodiscard]] bool clear() const;

private:
    os::Fd queues_; // Empty if the kernel has no message queues.
};

} // namespace usbox::helper
