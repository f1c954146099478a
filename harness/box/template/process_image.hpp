#pragma once

// What the kernel knows of this process beyond its memory.

#include "harness/box/protocol.hpp"

#include <csignal>

#include <sys/prctl.h>

namespace usbox::warm {

// Throws if the process holds something that its forks would share with it, and so with each other.
void check_for_shared_state();

// Of this process, so far.
protocol::HeadStart measure_head_start();

// PID 1 is out of reach only of the signals that it has no handler for. This takes the handlers away.
class ShelvedHandlers {
public:
    ShelvedHandlers();
    void restore() const;

private:
    std::vector<std::pair<int, struct sigaction>> handlers_;
};

// The command and the environment that /proc shows.
class ShownCommand {
public:
    ShownCommand();
    // A kernel without checkpoint and restore goes on showing the template's.
    void replace(const protocol::Start& start);

private:
    prctl_mm_map map_{};
    std::string text_;
};

} // namespace usbox::warm
