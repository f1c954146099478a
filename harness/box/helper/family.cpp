#include "harness/box/helper/family.hpp"

#include "harness/os/error.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <algorithm>
#include <csignal>

#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

Duration to_duration(timeval time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::microseconds(time.tv_usec);
}

} // namespace

void Family::signal(int number) const {
    // Anywhere but in a PID namespace of our own, kill(-1) would reach the user's other processes.
    if (own_pid_namespace_ && ::getpid() == 1) {
        ::kill(-1, number);
    } else {
        os::signal_descendants(number);
    }
}

bool Family::await(const protocol::Channel& harness, const os::Fd& deaths) {
    bool in_grace = false;
    bool was_signalled = false;
    do {
        const bool killing = first_has_ended() && !in_grace;
        if (killing) {
            signal(SIGKILL);
        }
        std::array<pollfd, 2> fds{{{harness.fd(), POLLIN, 0}, {deaths.get(), POLLIN, 0}}};
        os::poll(fds, killing ? std::optional(std::chrono::milliseconds(1)) : std::nullopt);
        if (fds[0].revents != 0) {
            const auto delivery = harness.receive();
            const int number = delivery ? std::get<protocol::Signal>(delivery->message).number : SIGKILL;
            signal(number);
            was_signalled = true;
            in_grace = number == SIGTERM;
            if (in_grace) {
                signal(SIGCONT);
            }
        }
        if (fds[1].revents != 0) {
            os::take_signal(deaths);
        }
    } while (reap());
    return was_signalled;
}

bool Family::reap() {
    while (true) {
        int status = 0;
        rusage usage{};
        const pid_t pid = ::wait4(-1, &status, WNOHANG | __WALL, &usage);
        if (pid == 0 || (pid == -1 && errno == ECHILD)) {
            return pid == 0;
        }
        os::check(pid, "cannot wait for the program");
        if (WIFSTOPPED(status)) {
            // It made us its tracer with PTRACE_TRACEME. Let it go, with the signal that stopped it.
            ::ptrace(PTRACE_DETACH, pid, nullptr, static_cast<long>(WSTOPSIG(status)));
            continue;
        }
        summary_.user_time += to_duration(usage.ru_utime);
        summary_.system_time += to_duration(usage.ru_stime);
        summary_.peak_resident =
            std::max(summary_.peak_resident, kibibytes(static_cast<std::uint64_t>(usage.ru_maxrss)));
        summary_.faulted_in.count +=
            static_cast<std::uint64_t>((usage.ru_minflt + usage.ru_majflt) * ::getpagesize());
        if (pid == first_) {
            first_ = 0;
            summary_.wait_status = status;
            summary_.ended_at = Clock::now();
        } else if (first_has_ended()) {
            ++summary_.survivors.count;
        }
    }
}

} // namespace usbox::helper
