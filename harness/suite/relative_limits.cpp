#include "harness/suite/relative_limits.hpp"

#include "harness/suite/suite.hpp"

#include <algorithm>
#include <cmath>

namespace usbox {
namespace {

using namespace std::chrono_literals;
using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr Milliseconds cpu_margin = 200ms;
constexpr Milliseconds wall_margin = 1s;
constexpr double memory_margin_mib = 128;

// The reference, the margin and the result are in one unit.
std::uint64_t multiple(double reference, double factor, double margin) {
    const double floor = 1.25 * reference + margin;
    const auto amount = static_cast<std::uint64_t>(std::ceil(std::max(factor * reference, floor)));
    std::uint64_t step = 1;
    while (amount > 100 * step) {
        step *= 10;
    }
    return (amount + step - 1) / step * step;
}

Duration time_limit(Milliseconds reference, double factor, Milliseconds margin) {
    return std::chrono::milliseconds(multiple(reference.count(), factor, margin.count()));
}

} // namespace

Limits resolve(Limits limits, const RelativeLimits& relative, const Usage& reference) {
    if (relative.cpu) {
        limits.cpu = time_limit(reference.cpu, *relative.cpu, cpu_margin);
        if (relative.wall_follows_cpu) {
            const Duration for_waiting = time_limit(reference.wall, *relative.cpu, wall_margin);
            limits.wall = std::max<Duration>(3 * *limits.cpu + 1s, for_waiting);
        }
    }
    if (relative.wall) {
        limits.wall = time_limit(reference.wall, *relative.wall, wall_margin);
    }
    if (relative.memory) {
        const double mib =
            static_cast<double>(reference.memory.count) / static_cast<double>(mebibytes(1).count);
        limits.memory = mebibytes(multiple(mib, *relative.memory, memory_margin_mib));
    }
    return limits;
}

Limits limits_for(const Step& step, const Test& test) {
    return test.yardstick ? resolve(step.limits, step.relative, *test.yardstick) : step.limits;
}

bool Entry::has_relative_limits() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.relative.any(); });
}

} // namespace usbox
