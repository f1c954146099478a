#include "harness/runner/time_reserve.hpp"

#include <algorithm>

namespace usbox {
namespace {

constexpr std::chrono::milliseconds free_to_start(100);
constexpr int free_times_the_reference = 10;
constexpr int limits_in_reserve = 10;

} // namespace

bool TimeReserve::Account::is_overdrawn() const {
    return limit > Duration{} && drawn / limits_in_reserve > limit;
}

Duration TimeReserve::excess_of(Duration used, Duration by_reference) const {
    const Duration free = std::chrono::duration_cast<Duration>(free_to_start * stretch_) +
                          free_times_the_reference * by_reference;
    return std::max(used - free, Duration{});
}

TimeReserve TimeReserve::after(const TestEvidence& run, const Usage& reference) const {
    TimeReserve left = *this;
    left.cpu_.limit = run.allowance.cpu;
    left.cpu_.drawn += excess_of(run.usage.cpu, reference.cpu);
    left.wall_.limit = run.allowance.wall;
    left.wall_.drawn += excess_of(run.usage.wall - run.usage.delay, reference.wall);
    return left;
}

std::optional<Limit> TimeReserve::overdrawn() const {
    if (cpu_.is_overdrawn()) {
        return Limit::cpu;
    }
    if (wall_.is_overdrawn()) {
        return Limit::wall;
    }
    return std::nullopt;
}

} // namespace usbox
