#include "harness/supervisor/activity.hpp"

namespace usbox {
namespace {

constexpr int looks_to_wake = 4;

} // namespace

bool Activity::is_calm(const Interval& interval, const std::function<bool()>& is_idle) const {
    if (interval.cpu >= interval.length / 4) {
        return false;
    }
    // A run that wakes, even on a crowded host, soon gets a longer turn than this.
    const bool has_hardly_stirred = interval.cpu < interval.length / 50;
    const bool was_calm = is_waiting_ && restless_looks_ == 0;
    return (was_calm && has_hardly_stirred) || is_idle();
}

void Activity::note(const Interval& interval, const std::function<bool()>& is_idle) {
    if (is_calm(interval, is_idle)) {
        is_waiting_ = true;
        restless_looks_ = 0;
    } else if (is_waiting_ && ++restless_looks_ == looks_to_wake) {
        is_waiting_ = false;
    }
    if (!is_waiting_) {
        cost_ = {};
        return;
    }
    const std::int64_t latest = CpuShare::whole * (interval.cpu + interval.supervision) / interval.length;
    cost_.millionths = (3 * cost_.millionths + latest) / 4;
}

} // namespace usbox
