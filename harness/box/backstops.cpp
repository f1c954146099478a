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

// A runtime reserves much more address space than it ever touches: a JVM over 1 GiB, and each thread a stack.
std::optional<Bytes> address_space_needed(const Limits& limits) {
    constexpr Bytes reserved = mebibytes(4096);
    if (limits.address_space || !limits.memory) {
        return limits.address_space;
    }
    return *limits.memory + reserved;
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
    // `promised` is what a run that keeps to its limits may need. `ulimit_option` names the resource to
    // people.
    const auto add = [&](int resource, char ulimit_option, const char* name, std::optional<rlim_t> promised,
                         std::optional<rlim_t> value) {
        if (promised && *promised > ceiling(resource)) {
            throw std::runtime_error(fmt::format(
                "the harness was started with a hard limit (`ulimit -H{}`) that is too low for the {} "
                "limit; raise it, or lower the suite's limits",
                ulimit_option, name));
        }
        const rlim_t capped = std::min(value.value_or(RLIM_INFINITY), ceiling(resource));
        rlimits.push_back({.resource = resource, .value = {.rlim_cur = capped, .rlim_max = capped}});
    };

    if (limits.cpu) {
        add(RLIMIT_CPU, 't', "cpu", whole_seconds(limits.cpu),
            whole_seconds(limits.cpu, limits.grace + std::chrono::seconds(1)));
    } else {
        add(RLIMIT_CPU, 't', "wall", whole_seconds(limits.wall), std::nullopt);
    }
    std::optional<rlim_t> tasks = count_of(process_backstop(limits));
    if (tasks) {
        *tasks += other_tasks.count;
    }
    add(RLIMIT_NPROC, 'u', "processes", count_of(limits.processes), tasks);
    add(RLIMIT_FSIZE, 'f', "disk", count_of(limits.disk), count_of(disk_backstop(limits)));
    add(RLIMIT_STACK, 's', "stack", count_of(limits.stack), count_of(limits.stack));

    const std::optional<rlim_t> address_space = count_of(address_space_needed(limits));
    const char* address_space_name = limits.address_space ? "address_space" : "memory";
    add(RLIMIT_AS, 'v', address_space_name, address_space, count_of(limits.address_space));
    add(RLIMIT_DATA, 'd', address_space_name, address_space, std::nullopt);
    return rlimits;
}

} // namespace usbox
