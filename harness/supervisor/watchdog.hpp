#pragma once

#include "harness/model/outcome.hpp"
#include "harness/supervisor/event_log.hpp"

namespace usbox {

// Keeps the wall limit, on the monotonic clock. Time that the run lost to other work does not count.
class Watchdog {
public:
    // A deadline is put off to at most this many times the limit, or `least_patience` beyond it.
    static constexpr int most_stretch = 10;
    static constexpr std::chrono::seconds least_patience{2};

    Watchdog(std::optional<Duration> limit, const EventLog& log) : limit_(limit), log_(log) {}

    void arm(Clock::time_point started);
    // For when the deadline has come, and the run has lost `delay` so far. Reports a passed deadline once.
    std::optional<Cause> check(Clock::time_point now, Duration delay);

    [[nodiscard]] std::optional<Clock::time_point> due() const { return due_; }
    [[nodiscard]] bool is_due(Clock::time_point now) const { return due_ && now >= *due_; }

private:
    std::optional<Duration> limit_;
    const EventLog& log_;
    Clock::time_point started_;
    std::optional<Clock::time_point> due_;
};

} // namespace usbox
