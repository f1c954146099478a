#pragma once

#include "harness/box/box.hpp"
#include "harness/supervisor/terminal.hpp"

namespace usbox {

// Tells from the kernel's state, and never from a delay, whether a run waits for input. The rules:
//   - It does if all that was typed has been read, every thread sleeps, and one of them is reading the
//   terminal
//     or polling it for input.
//   - It waits for nothing else if, besides, no thread's sleep has a timer.
//   - If a thread stays in `read` while others go on computing, it waits once they have used 200 ms of CPU.
class InputWatch {
public:
    InputWatch(const Box& box, const Terminal& terminal, std::span<const Pattern> service_threads)
        : box_(box), terminal_(terminal), service_threads_(service_threads) {}

    Wait look();
    // Forgets the read that was in progress.
    void reset() { cpu_at_read_.reset(); }
    // Whether the last look found every thread asleep, and could not see in which calls.
    [[nodiscard]] bool is_blind() const { return is_blind_; }

private:
    [[nodiscard]] Wait look_at_sleepers(std::span<const pid_t> threads);
    [[nodiscard]] Wait look_at_busy_run();
    [[nodiscard]] bool is_service_thread(pid_t thread) const;

    const Box& box_;
    const Terminal& terminal_;
    std::span<const Pattern> service_threads_;
    std::optional<Duration> cpu_at_read_;
    bool is_blind_ = false;
};

} // namespace usbox
