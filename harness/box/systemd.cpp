#include "harness/box/systemd.hpp"

#include "harness/model/units.hpp"
#include "harness/os/own_cgroup.hpp"
#include "harness/os/process.hpp"

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {

std::filesystem::path enter_delegated_scope(const std::filesystem::path& own) {
    // Any other cgroup belongs to a container runtime or a batch system, whose limits we must not leave.
    if (::access("/run/systemd/system", F_OK) == -1 ||
        (own.extension() != ".scope" && own.extension() != ".service")) {
        throw std::runtime_error(
            fmt::format("the cgroup {} is not ours alone, and systemd does not manage it", own.string()));
    }
    const bool root = ::geteuid() == 0;
    const std::string scope =
        fmt::format("usbox-{}-{}.scope", ::getpid(), Clock::now().time_since_epoch().count());
    // Unlike systemd-run, a call leaves us running if it fails. OOMPolicy is left alone: with
    // delegation, systemd does not stop a scope when one of its processes runs out of memory.
    // Delegating cpuset too would, before Linux 6.2, undo the CPU affinity of every process in the slice.
    const std::vector<std::string> call{"busctl",
                                        root ? "--system" : "--user",
                                        "--timeout=10",
                                        "call",
                                        "org.freedesktop.systemd1",
                                        "/org/freedesktop/systemd1",
                                        "org.freedesktop.systemd1.Manager",
                                        "StartTransientUnit",
                                        "ssa(sv)a(sa(sv))",
                                        scope,
                                        "fail",
                                        "4",
                                        "PIDs",
                                        "au",
                                        "1",
                                        std::to_string(::getpid()),
                                        "DelegateControllers",
                                        "as",
                                        "2",
                                        "memory",
                                        "pids",
                                        "TasksMax",
                                        "t",
                                        std::to_string(UINT64_MAX),
                                        "CollectMode",
                                        "s",
                                        "inactive-or-failed",
                                        "0"};
    if (os::wait_for(os::spawn(call, {-1, -1, -1}, environ)) != 0) {
        throw std::runtime_error(root ? "systemd refused a scope" : "no systemd user session answered");
    }
    // The call only queues a job.
    for (const auto deadline = Clock::now() + std::chrono::seconds(10); Clock::now() < deadline;) {
        if (const auto now = os::OwnCgroups().version2(); now && now->filename() == scope) {
            return *now;
        }
        os::poll({}, std::chrono::milliseconds(1));
    }
    throw std::runtime_error("systemd did not move us into the scope that it accepted");
}

} // namespace usbox
