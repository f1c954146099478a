#include "harness/runner/waiting_room.hpp"

#include "harness/box/uid_range.hpp"
#include "harness/os/file.hpp"
#include "harness/os/own_cgroup.hpp"

#include <algorithm>

#include <sys/resource.h>
#include <sys/sysinfo.h>

namespace usbox {
namespace {

// What a run takes beyond its own use: its thread, and a box each for it and its judge, with two processes in
// each.
constexpr Footprint overhead{.runs = 1, .memory = mebibytes(4), .tasks = Tasks{5}};
constexpr std::uint64_t descriptors_per_run = 96;
// Each costs a little CPU time to watch.
constexpr std::uint64_t most_runs = 256;
// For the boxes of workers and judges, and for other harnesses on the host.
constexpr uid_t spare_uids = 160;
// Without namespaces, runs may share RLIMIT_NPROC, which a box sets 2,048 above what it found in use.
constexpr Tasks tasks_of_a_shared_uid{3072};

std::uint64_t soft_limit(auto resource) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    return limit.rlim_cur;
}

// Zero for "max" or a missing file.
std::uint64_t number_in(const std::filesystem::path& file) {
    return os::leading_number(os::try_read(file).value_or(""));
}

std::uint64_t left_of(std::uint64_t limit, std::uint64_t used) {
    return limit - std::min(limit, used);
}

Tasks tasks_left() {
    struct sysinfo host{};
    ::sysinfo(&host);
    std::uint64_t left = left_of(soft_limit(RLIMIT_NPROC), host.procs);
    const auto keep_under = [&](std::uint64_t limit, std::uint64_t used) {
        if (limit > 0) {
            left = std::min(left, left_of(limit, used));
        }
    };
    keep_under(number_in("/proc/sys/kernel/pid_max"), host.procs);
    keep_under(number_in("/proc/sys/kernel/threads-max"), host.procs);
    const os::OwnCgroups cgroups;
    for (const auto& own : {cgroups.version2(), cgroups.version1("pids")}) {
        for (const std::filesystem::path& folder : os::lineage_of(own)) {
            keep_under(number_in(folder / "pids.max"), number_in(folder / "pids.current"));
        }
    }
    return {left};
}

std::uint64_t left_by_workers(std::uint64_t whole, unsigned workers, std::uint64_t each_worker) {
    const bool do_workers_fit = each_worker <= whole / workers;
    return do_workers_fit ? whole - workers * each_worker : 0;
}

std::uint64_t least_share_for_waiting(std::uint64_t whole) {
    return whole / 8;
}

std::uint64_t share_for_waiting(std::uint64_t whole, unsigned workers, std::uint64_t each_worker) {
    return std::max(left_by_workers(whole, workers, each_worker) / 2, least_share_for_waiting(whole));
}

std::uint64_t three_quarters(std::uint64_t whole) {
    return whole - whole / 4;
}

} // namespace

Footprint operator+(const Footprint& left, const Footprint& right) {
    return {.runs = left.runs + right.runs,
            .memory = left.memory + right.memory,
            .tasks = {left.tasks.count + right.tasks.count}};
}

Footprint operator-(const Footprint& left, const Footprint& right) {
    return {.runs = left_of(left.runs, right.runs),
            .memory = left.memory - right.memory,
            .tasks = {left_of(left.tasks.count, right.tasks.count)}};
}

Supply measure_supply(Bytes memory, Isolation isolation) {
    Supply supply{.memory = memory, .tasks = tasks_left(), .descriptors = soft_limit(RLIMIT_NOFILE)};
    if (isolation != Isolation::namespaces) {
        supply.tasks = std::min(supply.tasks, tasks_of_a_shared_uid);
    }
    return supply;
}

Footprint room_for_waiting(const Supply& supply, unsigned workers, const Footprint& each_worker) {
    // A worker has a box for builds too, and the harness has files of its own.
    const std::uint64_t kept_for_work = 2 * std::uint64_t{workers} + 2;
    return {.runs = std::min(left_of(supply.descriptors / descriptors_per_run, kept_for_work), most_runs),
            .memory = {share_for_waiting(supply.memory.count, workers, each_worker.memory.count)},
            .tasks = {share_for_waiting(supply.tasks.count, workers, each_worker.tasks.count)}};
}

std::uint64_t workers_that_fit(Bytes whole, Bytes each_worker) {
    return (whole.count - least_share_for_waiting(whole.count)) / each_worker.count;
}

Bytes memory_for_compilers(Bytes whole, unsigned workers, Bytes each_worker) {
    const std::uint64_t spare = left_by_workers(whole.count, workers, each_worker.count);
    const std::uint64_t room = share_for_waiting(whole.count, workers, each_worker.count);
    return {std::min(left_of(spare, room), whole.count / 4)};
}

Footprint footprint_of(const WaitReport& run) {
    return overhead + Footprint{.memory = run.memory, .tasks = run.tasks};
}

bool may_enter(const Footprint& room, const Footprint& occupied, const WaitReport& run) {
    // The lowest free id is leased first, so a high one says that few are left on the whole host.
    const bool are_uids_scarce = run.uid && *run.uid > last_uid - spare_uids;
    const Footprint total = occupied + footprint_of(run);
    return !are_uids_scarce && total.runs <= room.runs &&
           total.memory.count <= three_quarters(room.memory.count) &&
           total.tasks.count <= three_quarters(room.tasks.count);
}

bool has_outgrown(const Footprint& room, const Footprint& before, const Footprint& after) {
    const bool has_taken_memory = after.memory > std::max(before.memory, room.memory);
    const bool has_taken_tasks = after.tasks > std::max(before.tasks, room.tasks);
    return has_taken_memory || has_taken_tasks;
}

bool may_wake(unsigned workers, std::size_t at_work, bool is_one_alone) {
    return !is_one_alone && at_work < 2 * std::size_t{workers};
}

} // namespace usbox
