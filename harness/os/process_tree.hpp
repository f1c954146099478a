#pragma once

// Reads process trees from /proc. A tree can change while it is read, so each answer is a sample.

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

namespace usbox::os {

struct Child {
    pid_t pid;
    pid_t parent_thread;
};

// What /proc/PID/stat says.
struct ProcessStatus {
    char state = 0;
    pid_t parent = 0;
    bool forked_without_exec = false;
    std::chrono::nanoseconds reaped_cpu{}; // Of the children it has waited for.
    bool is_niced = false;
    std::uint64_t threads = 0;
    std::uint64_t start_ticks = 0;
    std::uint64_t virtual_bytes = 0;
};

// "/proc/PID/name"
std::string proc_path(pid_t pid, const std::string& name);
// Nothing if the process or thread is gone.
std::optional<ProcessStatus> process_status(pid_t pid);
// User plus system time of all its threads; zero if it is gone.
std::chrono::nanoseconds process_cpu(pid_t pid);
// The same of the calling thread alone.
std::chrono::nanoseconds thread_cpu();

std::vector<Child> children_of(pid_t pid);
// Parents come before their children.
std::vector<Child> descendants_of(pid_t pid);
// Every thread of every descendant.
std::vector<pid_t> threads_beneath(pid_t pid);

// Sends `signal` to every descendant of this process.
void signal_descendants(int signal);
// Kills and reaps every descendant of this process, which must be a subreaper.
void end_descendants();

} // namespace usbox::os
