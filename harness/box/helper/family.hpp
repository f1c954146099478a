#pragma once

#include "harness/box/protocol.hpp"

namespace usbox::helper {

// Every process of one run. All descend from the helper, which adopts their orphans.
class Family {
public:
    Family(pid_t first, bool own_pid_namespace) : first_(first), own_pid_namespace_(own_pid_namespace) {}

    void signal(int number) const;
    // Collects the dead without blocking. False once no process is left.
    bool reap();

    [[nodiscard]] bool first_has_ended() const { return first_ == 0; }
    [[nodiscard]] const protocol::Ended& summary() const { return summary_; }

private:
    pid_t first_;
    bool own_pid_namespace_;
    protocol::Ended summary_;
};

} // namespace usbox::helper
