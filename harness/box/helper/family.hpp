#pragma once

#include "harness/box/channel.hpp"

namespace usbox::helper {

// Every process of one run. All descend from the helper or a template, which adopts their orphans.
class Family {
public:
    Family(pid_t first, bool own_pid_namespace) : first_(first), own_pid_namespace_(own_pid_namespace) {}

    // Returns once all are reaped, with whether the harness had them signalled. The rest of a run dies with
    // its first process, except during a grace period. `deaths` delivers SIGCHLD.
    bool await(const protocol::Channel& harness, const os::Fd& deaths);
    [[nodiscard]] const protocol::Ended& summary() const { return summary_; }

private:
    void signal(int number) const;
    // Collects the dead without blocking. False once no process is left.
    bool reap();
    [[nodiscard]] bool first_has_ended() const { return first_ == 0; }

    pid_t first_;
    bool own_pid_namespace_;
    protocol::Ended summary_;
};

} // namespace usbox::helper
