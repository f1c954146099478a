#include "harness/supervisor/waiting.hpp"

#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"

#include <algorithm>

#include <sched.h>
#include <sys/syscall.h>

namespace usbox {
namespace {

// `states` are letters of /proc/PID/stat.
bool is_every_thread_in(const Box& box, std::string_view states) {
    const std::vector<pid_t> threads = os::threads_beneath(box.helper());
    return !threads.empty() && std::ranges::all_of(threads, [&](pid_t thread) {
        const char state = os::process_status(thread).value_or(os::ProcessStatus{}).state;
        return states.find(state) != std::string_view::npos;
    });
}

} // namespace

bool is_asleep(const Box& box) {
    return is_every_thread_in(box, "S");
}

bool is_idle(const Box& box) {
    return is_every_thread_in(box, "STZ");
}

Delay delay_of(const Box& box) {
    const std::vector<pid_t> threads = os::threads_beneath(box.helper());
    Delay delay;
    cpu_set_t allowed;
    CPU_ZERO(&allowed);
    for (const pid_t thread : threads) {
        // A thread that has asked to yield to others has no claim to the time.
        if (os::process_status(thread).value_or(os::ProcessStatus{}).is_niced ||
            ::sched_getscheduler(thread) == SCHED_IDLE) {
            continue;
        }
        const std::string times = os::try_read(os::proc_path(thread, "schedstat")).value_or("");
        const Duration wait(os::leading_number(times.substr(times.find(' ') + 1)));
        delay.longest_wait = std::max(delay.longest_wait, wait);
        delay.all_waits += wait;
        delay.cpu += Duration(os::leading_number(times));
        if (cpu_set_t own; ::sched_getaffinity(thread, sizeof own, &own) == 0) {
            CPU_OR(&allowed, &allowed, &own);
        }
    }
    delay.cores = static_cast<unsigned>(
        std::max(std::min<std::ptrdiff_t>(CPU_COUNT(&allowed), std::ssize(threads)), std::ptrdiff_t{1}));
    return delay;
}

Idling idling_of(const Box& box) {
    // SIGTERM waits for this.
    constexpr std::size_t most_asked = 16;
    const std::vector<pid_t> threads = os::threads_beneath(box.helper());
    Idling idling = Idling::unknown;
    for (const pid_t thread : std::span(threads).first(std::min(threads.size(), most_asked))) {
        // The number of the call that it is blocked in, and the arguments in hexadecimal.
        const std::string call = os::try_read(os::proc_path(thread, "syscall")).value_or("");
        const auto is = [&](int number, std::string_view first_argument) {
            return call.starts_with(std::to_string(number).append(" ").append(first_argument));
        };
        if (is(SYS_read, "0x0 ")) {
            return Idling::reading;
        }
        if (is(SYS_nanosleep, "") || is(SYS_clock_nanosleep, "") || is(SYS_pselect6, "0x0 ")) {
            idling = Idling::sleeping;
        }
    }
    return idling;
}

} // namespace usbox
