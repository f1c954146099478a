#include "harness/box/helper/inheritance.hpp"

#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <grp.h>
#include <linux/sched.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

void cap_rlimit(int resource, rlim_t soft, rlim_t hard) {
    rlimit limit{};
    os::check(::getrlimit(resource, &limit), "cannot read a resource limit");
    limit = {.rlim_cur = std::min(soft, limit.rlim_max), .rlim_max = std::min(hard, limit.rlim_max)};
    os::check(::setrlimit(resource, &limit), "cannot set a resource limit");
}

} // namespace

// Writing cgroup.procs would stall for milliseconds on a global lock; neither of these ways does.
pid_t fork_into_cgroup(Accounting accounting, std::span<const os::Fd> entrances, std::uint64_t namespaces) {
    if (accounting == Accounting::cgroup2) {
        clone_args arguments{};
        arguments.flags = CLONE_INTO_CGROUP | namespaces;
        arguments.exit_signal = SIGCHLD;
        arguments.cgroup = static_cast<std::uint64_t>(entrances.front().get());
        return static_cast<pid_t>(
            os::check(::syscall(SYS_clone3, &arguments, sizeof arguments), "cannot enter the cgroup"));
    }
    const auto pid = static_cast<pid_t>(
        os::check(::syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0), "cannot start the helper"));
    if (pid == 0) {
        for (const os::Fd& tasks : entrances) {
            os::check(::write(tasks.get(), "0", 1), "cannot enter the cgroup");
        }
    }
    return pid;
}

void prepare_inheritance(const protocol::Setup& setup) {
    // A core dump that is piped to a handler ignores a limit of 0, but not of 1.
    const rlim_t core = os::try_read("/proc/sys/kernel/core_pattern").value_or("").starts_with('|') ? 1 : 0;
    cap_rlimit(RLIMIT_CORE, core, core);
    cap_rlimit(RLIMIT_NOFILE, 1024, 4096);
    cap_rlimit(RLIMIT_NICE, 0, 0);
    cap_rlimit(RLIMIT_RTPRIO, 0, 0);
    // posix_spawn leaves libc's own two signals ignored, and libc's sigaction will not touch them.
    for (int signal = __SIGRTMIN; signal < SIGRTMIN; ++signal) {
        const std::array<std::uint64_t, 4> default_action{};
        os::check(::syscall(SYS_rt_sigaction, signal, &default_action, nullptr, sizeof(std::uint64_t)),
                  "cannot reset a signal");
    }
    if (setup.uid) {
        os::check(::setgroups(0, nullptr), "cannot drop the supplementary groups");
    }
    if (setup.isolation == Isolation::namespaces) {
        for (int capability = 0; ::prctl(PR_CAPBSET_READ, capability) != -1; ++capability) {
            os::check(::prctl(PR_CAPBSET_DROP, capability), "cannot drop a capability");
        }
    }
    // Huge pages would make a program's memory depend on the host's mood. A kernel without them refuses this.
    ::prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    // With random addresses, a program that reads memory which it never set would pass or fail by chance. The
    // helper's own stay random. A container's seccomp profile may refuse this, which the rehearsal finds out.
    ::personality(ADDR_NO_RANDOMIZE);
    os::check(::prctl(PR_SET_CHILD_SUBREAPER, 1), "cannot become a subreaper");
    os::check(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "cannot give up new privileges");
}

} // namespace usbox::helper
