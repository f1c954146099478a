#include "harness/supervisor/absence.hpp"

#include <algorithm>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// A tenth of the wall limit, within bounds. Less is the ordinary lateness of a busy host.
Duration lateness_that_matters(std::optional<Duration> wall_limit) {
    return std::clamp<Duration>(wall_limit.value_or(Duration::max()) / 10, 100ms, 500ms);
}

} // namespace

Absence::Absence(Clock::time_point now, std::optional<Duration> wall_limit, Duration longest_sleep)
    : allowed_(longest_sleep + lateness_that_matters(wall_limit)), last_look_(now) {}

void Absence::look(Clock::time_point now, Duration busy) {
    // A program can make itself slow to sample, and must gain nothing by that.
    const Duration working = busy - last_busy_.value_or(busy);
    if (now - last_look_ - working > allowed_) {
        has_happened_ = true;
    }
    last_look_ = now;
    last_busy_ = busy;
}

} // namespace usbox
