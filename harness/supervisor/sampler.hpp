#pragma once

#include "harness/box/box.hpp"
#include "harness/model/outcome.hpp"
#include "harness/supervisor/event_log.hpp"

namespace usbox {

// Keeps the CPU, memory, process and disk limits. It sleeps for as long as the run could not reach
// any of them, and then looks again.
class Sampler {
public:
    static constexpr Duration longest_interval = std::chrono::milliseconds(50);

    Sampler(Box& box, const Limits& limits, unsigned cores, const EventLog& log);

    // Takes a sample. Returns a reason to end the run, if it shows one.
    std::optional<Cause> sample(Clock::time_point now);
    // Looks once more after the run, when the kernel's own totals are in.
    std::optional<Cause> conclude(const protocol::Ended& ended);
    // A fault if a limit of the host's was met during the run. A program may hide that it met one.
    std::optional<Cause> check_host();

    [[nodiscard]] Clock::time_point due() const { return due_; }
    // Whether the run is so far past a limit that a grace period would endanger the host.
    [[nodiscard]] bool runaway() const { return runaway_; }
    [[nodiscard]] Duration cpu() const { return cpu_; }
    [[nodiscard]] Bytes peak_memory() const { return peak_memory_; }
    [[nodiscard]] const Sample& last_sample() const { return last_sample_; }

private:
    std::optional<Cause> judge(const Sample& sample);
    [[nodiscard]] std::optional<Cause> first_breach(const Sample& sample) const;
    [[nodiscard]] Duration safe_interval(const Sample& sample, Duration cost) const;

    Box& box_;
    const Limits& limits_;
    unsigned cores_;
    const EventLog& log_;
    Clock::time_point due_;
    Clock::time_point next_line_;
    Sample last_sample_;
    Duration cpu_{};
    Bytes peak_memory_;
    Bytes peak_disk_;
    bool reported_ = false;
    bool runaway_ = false;
};

} // namespace usbox
