#include "harness/box/backstops.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

namespace usbox {
namespace {

// More than a program can fill between two samples near a limit.
constexpr Bytes margin = mebibytes(32);

rlim_t ceiling(int resource) {
    static const auto ceilings = [] {
        std::array<rlimit, RLIM_NLIMITS> limits{};
        for (std::size_t index = 0; index < limits.size(); ++index) {
            ::getrlimit(static_cast<int>(index), &limits[index]);
        }
        return limits;
    }();
    return ceilings[static_cast<std::size_t>(resource)].rlim_max;
}

template <typename Amount>
std::optional<rlim_t> count_of(std::optional<Amount> amount) {
    return amount ? std::optional<rlim_t>(amount->count) : std::nullopt;
}

std::optional<rlim_t> whole_seconds(std::optional<Duration> time, Duration extra = {}) {
    return time ? std::optional<rlim_t>(std::chrono::ceil<std::chrono::seconds>(*time + extra).count())
                : std::nullopt;
}

} // namespace

std::optional<Bytes> disk_backstop(const Limits& limits) {
    return limits.disk ? std::optional(*limits.disk + margin) : std::nullopt;
}

std::optional<Bytes> memory_backstop(const Limits& limits) {
    const auto files = disk_backstop(limits);
    return limits.memory && files ? std::optional(*limits.memory + *files + margin + margin) : std::nullopt;
}

std::optional<Tasks> process_backstop(const Limits& limits) {
    return limits.processes ? std::optional(Tasks{2 * limits.processes->count + 64}) : std::nullopt;
}

std::vector<protocol::Rlimit> rlimits_for(const Limits& limits, Tasks other_tasks) {
    std::vector<protocol::Rlimit> rlimits;
    const auto add = [&](int resource, const char* name, std::optional<rlim_t> promised,
                         std::optional<rlim_t> value) {
        if (promised && *promised > ceiling(resource)) {
            throw std::runtime_error(fmt::format(
                "the {} limit is above the hard limit that the harness was started with (see `ulimit -Ha`)",
                name));
        }
        const rlim_t capped = std::min(value.value_or(RLIM_INFINITY), ceiling(resource));
        rlimits.push_back({.resource = resource, .value = {.rlim_cur = capped, .rlim_max = capped}});
    };
    const auto tasks = process_backstop(limits);
    add(RLIMIT_CPU, "cpu", whole_seconds(limits.cpu),
        whole_seconds(limits.cpu, limits.grace + std::chrono::seconds(1)));
    add(RLIMIT_NPROC, "processes", count_of(limits.processes),
        tasks ? std::optional(tasks->count + other_tasks.count) : std::nullopt);
    add(RLIMIT_FSIZE, "disk", count_of(limits.disk), count_of(disk_backstop(limits)));
    add(RLIMIT_STACK, "stack", count_of(limits.stack), count_of(limits.stack));
    add(RLIMIT_AS, "address_space", count_of(limits.address_space), count_of(limits.address_space));
    return rlimits;
}

} // namespace usbox
