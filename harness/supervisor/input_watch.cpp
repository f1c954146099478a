#include "harness/supervisor/input_watch.hpp"

#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"
#include "harness/supervisor/blocked_call.hpp"

#include <algorithm>

namespace usbox {
namespace {

// Far more than a thread that has been given a line could be kept from returning with it.
constexpr Duration busy_patience = std::chrono::milliseconds(200);

struct Sleepers {
    std::vector<pid_t> threads;
    std::string history; // Changes whenever one of them runs.

    bool operator==(const Sleepers&) const = default;
};

// Nothing unless every living thread of the run sleeps.
std::optional<Sleepers> sleepers_in(const Box& box) {
    Sleepers sleepers;
    for (const pid_t thread : os::threads_beneath(box.helper())) {
        const char state = os::process_status(thread).value_or(os::ProcessStatus{}).state;
        if (state == 'Z') {
            continue;
        }
        if (state != 'S') {
            return std::nullopt;
        }
        sleepers.threads.push_back(thread);
        sleepers.history += os::try_read(os::proc_path(thread, "schedstat")).value_or("");
    }
    return sleepers;
}

Duration living_cpu(const Box& box) {
    Duration sum{};
    for (const os::Child& process : os::descendants_of(box.helper())) {
        sum += os::process_cpu(process.pid);
    }
    return sum;
}

} // namespace

Wait InputWatch::look() {
    is_blind_ = false;
    if (terminal_.has_input()) {
        reset();
        return Wait::none;
    }
    const std::optional<Sleepers> sleepers = sleepers_in(box_);
    if (!sleepers) {
        return look_at_busy_run();
    }
    const Wait wait = look_at_sleepers(sleepers->threads);
    // The threads are not read all at once, and one may have woken another that had been read already.
    if (wait == Wait::none || sleepers_in(box_) != sleepers) {
        return Wait::none;
    }
    return wait;
}

Wait InputWatch::look_at_sleepers(std::span<const pid_t> threads) {
    bool wants_input = terminal_.has_reader();
    if (wants_input && threads.size() == 1) {
        return Wait::for_nothing_else;
    }
    // A container's root may not look into the processes of another uid.
    const os::FileIdentity as_the_run(box_.uid());
    bool has_timer = false;
    for (const pid_t thread : threads) {
        const std::optional<BlockedCall> call = blocked_call_of(thread);
        if (!call) {
            is_blind_ = true;
            has_timer = true;
            continue;
        }
        wants_input = wants_input || polls_for_input(thread, *call, terminal_.status());
        has_timer = has_timer || (!call->is_untimed() && !is_service_thread(thread));
    }
    if (!wants_input) {
        return Wait::none;
    }
    is_blind_ = false;
    return has_timer ? Wait::for_input : Wait::for_nothing_else;
}

Wait InputWatch::look_at_busy_run() {
    if (!terminal_.has_reader()) {
        reset();
        return Wait::none;
    }
    const Duration cpu = living_cpu(box_);
    if (!cpu_at_read_) {
        cpu_at_read_ = cpu;
    }
    return cpu - *cpu_at_read_ >= busy_patience ? Wait::for_input : Wait::none;
}

bool InputWatch::is_service_thread(pid_t thread) const {
    const std::string name = os::try_read(os::proc_path(thread, "comm")).value_or("");
    return std::ranges::any_of(service_threads_, [&](const Pattern& names) { return names.found_in(name); });
}

} // namespace usbox
