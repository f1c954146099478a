#include "harness/supervisor/watchdog.hpp"

#include <algorithm>

namespace usbox {

void Watchdog::arm(Clock::time_point started) {
    started_ = started;
    if (limit_) {
        due_ = started + *limit_;
        log_.write_at(started, Component::watchdog,
                      log_.enabled() ? "deadline in " + to_string(*limit_) : "");
    }
}

std::optional<Cause> Watchdog::check(Clock::time_point now, Duration delay) {
    if (!is_due(now)) {
        return std::nullopt;
    }
    due_.reset();
    const Duration limit = limit_.value();
    const Duration used = now - started_ - delay;
    // Every run waits a little for a CPU, and that is not worth putting off SIGTERM for.
    if (delay < limit / 50 || used >= limit) {
        log_.write(Component::watchdog,
                   [&] { return fmt::format("deadline of {} passed", to_string(limit)); });
        return Violation{.limit = Limit::wall, .allowed = limit, .used = std::max(used, limit)};
    }
    const Clock::time_point last =
        started_ + std::max<Duration>(most_stretch * limit, limit + least_patience);
    if (now >= last) {
        return Fault{.reason =
                         fmt::format("the host is overloaded: the program waited {} for a CPU; lower -j",
                                     to_string(delay)),
                     .kind = Fault::Kind::starvation};
    }
    log_.write(Component::watchdog,
               [&] { return fmt::format("deadline put off: it has waited {} for a CPU", to_string(delay)); });
    due_ = std::min(now + std::max<Duration>(limit - used, std::chrono::milliseconds(1)), last);
    return std::nullopt;
}

} // namespace usbox
