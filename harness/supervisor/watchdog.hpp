#pragma once

#include "harness/model/outcome.hpp"
#include "harness/supervisor/event_log.hpp"

namespace usbox {

// Keeps the wall limit, on the monotonic clock, from the program's exec.
class Watchdog {
public:
    Watchdog(std::optional<Duration> limit, const EventLog& log) : limit_(limit), log_(log) {}

    void arm(Clock::time_point started) {
        started_ = started;
        if (limit_) {
            due_ = started + *limit_;
            log_.write_at(started, Component::watchdog,
                          log_.enabled() ? "deadline in " + to_string(*limit_) : "");
        }
    }

    // Reports a passed deadline once.
    std::optional<Violation> check(Clock::time_point now) {
        if (!due_ || now < *due_) {
            return std::nullopt;
        }
        const Duration allowed = *std::exchange(due_, std::nullopt) - started_;
        log_.write(Component::watchdog,
                   [&] { return fmt::format("deadline of {} passed", to_string(allowed)); });
        return Violation{.limit = Limit::wall, .allowed = allowed, .used = now - started_};
    }

    [[nodiscard]] std::optional<Clock::time_point> due() const { return due_; }

private:
    std::optional<Duration> limit_;
    const EventLog& log_;
    Clock::time_point started_;
    std::optional<Clock::time_point> due_;
};

} // namespace usbox
