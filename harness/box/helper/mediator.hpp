#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

#include <linux/seccomp.h>

namespace usbox::helper {

// Decides the system calls that Landlock does not cover and that a filter cannot judge by their
// arguments alone. Programs may signal and re-limit their own processes, and change the modes and times
// of their own files, but nothing else's. Runs in the keeper, which has no filter.
class Mediator {
public:
    Mediator(pid_t helper, const protocol::Setup& setup)
        : helper_(helper), uid_(setup.uid), own_files_(setup.folder + "/") {}

    // Takes one waiting call from the filter's listener, and answers it.
    void answer(const os::Fd& listener) const;

private:
    // Each returns 0 or an errno value.
    [[nodiscard]] int check_process(pid_t target) const;
    [[nodiscard]] int check_group(pid_t group) const;
    [[nodiscard]] int check_target(const seccomp_notif& call) const;
    [[nodiscard]] int change_file(const seccomp_notif& call) const;

    pid_t helper_;
    std::optional<uid_t> uid_;
    std::string own_files_;
};

} // namespace usbox::helper
