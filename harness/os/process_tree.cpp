#include "harness/os/process_tree.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/split.hpp"

#include <array>
#include <csignal>
#include <ctime>

#include <sys/wait.h>
#include <unistd.h>

namespace usbox::os {
namespace {

pid_t to_pid(std::string_view text) {
    return static_cast<pid_t>(leading_number(text));
}

} // namespace

std::string proc_path(pid_t pid, const std::string& name) {
    return "/proc/" + std::to_string(pid) + "/" + name;
}

std::optional<ProcessStatus> process_status(pid_t pid) {
    const std::string text = try_read(proc_path(pid, "stat")).value_or("");
    // The process chooses its own name, which may hold spaces and parentheses.
    const auto name_end = text.rfind(") ");
    if (name_end == std::string::npos) {
        return std::nullopt;
    }
    // Indexed as in proc(5).
    std::array<std::string_view, 24> fields;
    std::string_view rest = std::string_view(text).substr(name_end + 2);
    for (std::size_t index = 3; index < fields.size(); ++index) {
        fields[index] = take_field(rest, ' ');
    }
    constexpr std::uint64_t pf_forknoexec = 0x40;
    static const auto tick = std::chrono::nanoseconds(std::chrono::seconds(1)) / ::sysconf(_SC_CLK_TCK);
    return ProcessStatus{
        .state = fields[3].empty() ? '?' : fields[3].front(),
        .parent = to_pid(fields[4]),
        .forked_without_exec = (leading_number(fields[9]) & pf_forknoexec) != 0,
        .reaped_cpu = tick * static_cast<long>(leading_number(fields[16]) + leading_number(fields[17])),
        .is_niced = leading_number(fields[19]) > 0,
        .threads = leading_number(fields[20]),
        .start_ticks = leading_number(fields[22]),
        .virtual_bytes = leading_number(fields[23]),
    };
}

std::chrono::nanoseconds process_cpu(pid_t pid) {
    clockid_t clock{};
    timespec time{};
    if (::clock_getcpuclockid(pid, &clock) != 0 || ::clock_gettime(clock, &time) == -1) {
        return {};
    }
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::chrono::nanoseconds thread_cpu() {
    timespec time{};
    ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::vector<Child> children_of(pid_t pid) {
    std::vector<Child> children;
    for (const std::string& thread : list_directory(proc_path(pid, "task"))) {
        const std::string list = try_read(proc_path(pid, "task/" + thread + "/children")).value_or("");
        for (std::string_view rest = list; !rest.empty();) {
            if (const pid_t child = to_pid(take_field(rest, ' ')); child > 0) {
                children.push_back({.pid = child, .parent_thread = to_pid(thread)});
            }
        }
    }
    return children;
}

std::vector<Child> descendants_of(pid_t pid) {
    std::vector<Child> tree = children_of(pid);
    for (std::size_t next = 0; next < tree.size(); ++next) {
        const std::vector<Child> children = children_of(tree[next].pid);
        tree.insert(tree.end(), children.begin(), children.end());
    }
    return tree;
}

std::vector<pid_t> threads_beneath(pid_t pid) {
    std::vector<pid_t> threads;
    for (const Child& child : descendants_of(pid)) {
        for (const std::string& thread : list_directory(proc_path(child.pid, "task"))) {
            threads.push_back(to_pid(thread));
        }
    }
    return threads;
}

void signal_descendants(int signal) {
    for (const Child& child : descendants_of(::getpid())) {
        ::kill(child.pid, signal);
    }
}

void end_descendants() {
    // A process that slips past one round is adopted when its parent dies, and met in the next.
    while (true) {
        pid_t reaped = 0;
        while ((reaped = ::waitpid(-1, nullptr, WNOHANG | __WALL)) > 0) {
        }
        if (reaped == -1) {
            return;
        }
        signal_descendants(SIGKILL);
        poll({}, std::chrono::microseconds(200));
    }
}

} // namespace usbox::os
