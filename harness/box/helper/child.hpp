#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

#include <span>

namespace usbox::helper {

struct ChildPlan {
    const protocol::Start& start;
    const protocol::Setup& setup;
    std::span<const os::Fd> streams;
    int root;    // To chroot into, or -1.
    int ruleset; // For Landlock, or -1.
    const char* work;
    protocol::Board& board;
};

struct Child {
    pid_t pid;
    int exec_error; // Told apart from any exit code that a program could choose.
};

// Starts a program in its confinement. Throws, without running it, if any step of that fails.
Child start_child(const ChildPlan& plan);

// The same steps for this very process, which keeps one capability, and has all of `plan.streams` as its
// first descriptors. It exits if any step fails.
[[noreturn]] void exec_template(const ChildPlan& plan);

} // namespace usbox::helper
