#include "harness/os/process.hpp"

#include "harness/os/error.hpp"

#include <csignal>
#include <mutex>
#include <shared_mutex>

#include <spawn.h>
#include <sys/fsuid.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox::os {
namespace {

// Held from before a child takes its copy of our descriptors until it has closed them.
std::shared_mutex spawning;

} // namespace

std::vector<char*> c_strings(std::span<const std::string> strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (const std::string& string : strings) {
        pointers.push_back(const_cast<char*>(string.c_str())); // NOLINT(*-const-cast): exec only reads
    }
    pointers.push_back(nullptr);
    return pointers;
}

pid_t spawn(std::span<const std::string> command, std::initializer_list<int> descriptors,
            char* const* environment) {
    const std::vector<char*> arguments = c_strings(command);
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    int target = 0;
    for (const int fd : descriptors) {
        if (fd == -1) {
            ::posix_spawn_file_actions_addopen(&actions, target++, "/dev/null", O_RDWR, 0);
        } else {
            ::posix_spawn_file_actions_adddup2(&actions, fd, target++);
        }
    }
    ::posix_spawn_file_actions_addclosefrom_np(&actions, target);

    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    sigset_t signals;
    ::sigemptyset(&signals);
    ::posix_spawnattr_setsigmask(&attributes, &signals);
    ::sigfillset(&signals);
    ::posix_spawnattr_setsigdefault(&attributes, &signals);
    ::posix_spawnattr_setflags(&attributes,
                               POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    const std::scoped_lock lock(spawning);
    const int error =
        ::posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(), environment);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw std::system_error(error, std::generic_category(), "cannot start " + command[0]);
    }
    return child;
}

void await_spawns() {
    const std::shared_lock lock(spawning);
}

int wait_for(pid_t child) {
    int status = 0;
    check(retry([&] { return ::waitpid(child, &status, 0); }), "cannot wait for a process");
    return status;
}

Fd catch_signals(std::initializer_list<int> signals) {
    sigset_t set;
    ::sigemptyset(&set);
    for (const int signal : signals) {
        ::sigaddset(&set, signal);
    }
    ::pthread_sigmask(SIG_BLOCK, &set, nullptr);
    return Fd(check(::signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK), "cannot create a signalfd"));
}

int take_signal(const Fd& signals) {
    signalfd_siginfo info{};
    return ::read(signals.get(), &info, sizeof info) == sizeof info ? static_cast<int>(info.ssi_signo) : 0;
}

FileIdentity::FileIdentity(std::optional<uid_t> id) : changed_(id.has_value()) {
    if (id) {
        ::setfsgid(*id);
        ::setfsuid(*id);
    }
}

FileIdentity::~FileIdentity() {
    if (changed_) {
        ::setfsuid(::geteuid());
        ::setfsgid(::getegid());
    }
}

} // namespace usbox::os
