#pragma once

// The system call that a sleeping thread is in, as /proc tells it.

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include <sys/stat.h>
#include <sys/types.h>

namespace usbox {

struct BlockedCall {
    long number = -1; // If it is in none.
    std::array<std::uint64_t, 6> arguments{};

    // Whether only another thread, a signal or input can end it. False for any call that is not known.
    [[nodiscard]] bool is_untimed() const;
};

// Reads the text of /proc/TID/syscall.
BlockedCall parse_blocked_call(std::string_view text);
// Nothing if the thread is gone, or the kernel does not let us see.
std::optional<BlockedCall> blocked_call_of(pid_t thread);

// Whether the call is a poll, select or epoll_wait that input on `device` would end.
bool polls_for_input(pid_t thread, const BlockedCall& call, const struct stat& device);

} // namespace usbox
