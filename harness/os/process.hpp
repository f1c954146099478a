#pragma once

#include "harness/os/fd.hpp"

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace usbox::os {

// Pointers to `strings` and a closing null, as exec takes them.
std::vector<char*> c_strings(std::span<const std::string> strings);

// Starts one of our own or the host's programs in a new session, with default signal handling.
// It gets `descriptors` as 0, 1, 2... and no others; -1 stands for /dev/null.
pid_t spawn(std::span<const std::string> command, std::initializer_list<int> descriptors,
            char* const* environment);
// Returns once no child of `spawn` can still hold a file that we have closed.
void await_spawns();

// The wait status of a child.
int wait_for(pid_t child);

// Blocks `signals` in this thread, and in those it starts, and delivers them to the result instead.
Fd catch_signals(std::initializer_list<int> signals);
// Takes one signal from such a descriptor; 0 if none is pending.
int take_signal(const Fd& signals);

// For as long as it lives, this thread opens files as `id` (user and group). Root in a container
// needs that to look into another user's process.
class FileIdentity {
public:
    explicit FileIdentity(std::optional<uid_t> id);
    FileIdentity(const FileIdentity&) = delete;
    FileIdentity& operator=(const FileIdentity&) = delete;
    ~FileIdentity();

private:
    bool changed_;
};

} // namespace usbox::os
