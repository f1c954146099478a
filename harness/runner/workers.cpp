#include "harness/runner/workers.hpp"

#include "harness/box/templates.hpp"

#include <algorithm>

namespace usbox {
namespace {

// The highest limits of any run or build.
Footprint hungriest_of(const Suite& suite) {
    Footprint most{.runs = 1, .memory = mebibytes(16)};
    const auto allow = [&](const Limits& limits) {
        most.memory = std::max(most.memory, limits.memory.value_or(Bytes{}));
        most.tasks = std::max(most.tasks, limits.processes.value_or(Tasks{}));
    };
    for (const Entry& entry : suite.entries) {
        for (const Step& step : entry.steps) {
            allow(step.limits);
        }
    }
    for (const Program& program : suite.programs) {
        allow(program.limits);
    }
    return most;
}

Footprint promise_to_each_worker(const Suite& suite, const Host& host) {
    const Footprint hungriest = hungriest_of(suite);
    if (host.modes().startup == Startup::cold) {
        return hungriest;
    }
    return hungriest + Footprint{.memory = most_memory_of_templates};
}

} // namespace

unsigned count_workers(const Suite& suite, std::size_t submissions, std::optional<unsigned> asked,
                       const Host& host) {
    const os::Capacity& capacity = host.capacity();
    const Bytes each = promise_to_each_worker(suite, host).memory;
    const std::uint64_t that_fit =
        std::clamp<std::uint64_t>(workers_that_fit(Bytes{capacity.memory_bytes}, each), 1, capacity.cpus);
    const std::size_t most_at_once = submissions * (suite.tests.size() + suite.programs.size());
    return static_cast<unsigned>(std::clamp<std::size_t>(most_at_once, 1, asked.value_or(that_fit)));
}

Footprint measure_waiting_room(const Suite& suite, unsigned workers, const Host& host) {
    const Supply supply = measure_supply(Bytes{host.capacity().memory_bytes}, host.modes().isolation);
    return room_for_waiting(supply, workers, promise_to_each_worker(suite, host));
}

Bytes measure_compilers_memory(const Suite& suite, unsigned workers, const Host& host) {
    return memory_for_compilers(Bytes{host.capacity().memory_bytes}, workers,
                                promise_to_each_worker(suite, host).memory);
}

} // namespace usbox
