#pragma once

#include "harness/box/protocol.hpp"
#include "harness/os/fd.hpp"

#include <span>

namespace usbox::helper {

// What this kernel's Landlock covers. The seccomp filter sees to the rest.
struct LandlockSupport {
    bool moves;      // Between folders; where it is not covered, it is always refused.
    bool truncation; // Of a file that is not open for writing.
    bool signals;
};
// Throws if there is no Landlock.
LandlockSupport landlock_support();

// Rules that allow reading `grants` and anything in `writable`.
os::Fd make_ruleset(std::span<const protocol::Grant> grants, std::span<const os::Fd> writable);
// Lets /dev/stdin and its like be opened where they lead to that terminal. A pipe needs no such rule.
void allow_terminal(const os::Fd& ruleset, const os::Fd& terminal);

} // namespace usbox::helper
