#include "harness/box/helper/mediator.hpp"

#include "harness/os/error.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

int integer(const seccomp_notif& call, std::size_t index) {
    return static_cast<int>(call.data.args[index]);
}

pid_t caller(const seccomp_notif& call) {
    return static_cast<pid_t>(call.pid);
}

bool changes_a_file(const seccomp_notif& call) {
    constexpr std::array<int, 5> numbers{SCMP_SYS(chmod), SCMP_SYS(fchmod), SCMP_SYS(fchmodat),
                                         SCMP_SYS(utimensat), SCMP_SYS(truncate)};
    return std::ranges::count(numbers, call.data.nr) > 0;
}

// Reads as much as is mapped, and leaves the rest of `value` zero.
template <typename Value>
Value read_memory(const seccomp_notif& call, std::uint64_t address) {
    Value value{};
    const os::Fd memory = os::open(os::proc_path(caller(call), "mem"), O_RDONLY);
    if (::pread(memory.get(), &value, sizeof value, static_cast<off_t>(address)) <= 0) {
        throw std::system_error(EFAULT, std::generic_category());
    }
    return value;
}

// Finds the file that the caller means by a descriptor and a path at `address`, if there is one.
os::Fd find_file(const seccomp_notif& call, int descriptor, std::optional<std::uint64_t> address,
                 int flags = 0) {
    const std::string base = descriptor == AT_FDCWD ? "cwd" : "fd/" + std::to_string(descriptor);
    os::Fd start = os::open(os::proc_path(caller(call), base), O_PATH);
    if (!address) {
        return start;
    }
    auto text = read_memory<std::array<char, PATH_MAX>>(call, *address);
    text.back() = '\0';
    std::string path = text.data();
    if (constexpr std::string_view self = "/proc/self/"; path.starts_with(self)) {
        path = os::proc_path(caller(call), path.substr(self.size()));
    }
    return os::open(start.get(), path, O_PATH | ((flags & AT_SYMLINK_NOFOLLOW) != 0 ? O_NOFOLLOW : 0));
}

os::Fd find_file(const seccomp_notif& call) {
    const auto& arguments = call.data.args;
    switch (call.data.nr) {
    case SCMP_SYS(fchmod):
        return find_file(call, integer(call, 0), std::nullopt);
    case SCMP_SYS(fchmodat):
        return find_file(call, integer(call, 0), arguments[1]);
    case SCMP_SYS(utimensat):
        return find_file(call, integer(call, 0),
                         arguments[1] != 0 ? std::optional(arguments[1]) : std::nullopt, integer(call, 3));
    default:
        return find_file(call, AT_FDCWD, arguments[0]);
    }
}

int apply_change(const seccomp_notif& call, const std::string& path) {
    const auto& arguments = call.data.args;
    switch (call.data.nr) {
    case SCMP_SYS(utimensat):
        return arguments[2] == 0
                   ? ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0)
                   : ::utimensat(AT_FDCWD, path.c_str(),
                                 read_memory<std::array<timespec, 2>>(call, arguments[2]).data(), 0);
    case SCMP_SYS(truncate):
        return ::truncate(path.c_str(), static_cast<off_t>(arguments[1]));
    default:
        return ::chmod(path.c_str(),
                       static_cast<mode_t>(arguments[call.data.nr == SCMP_SYS(fchmodat) ? 2 : 1]));
    }
}

} // namespace

void Mediator::answer(const os::Fd& listener) const {
    seccomp_notif call{};
    if (::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) == -1) {
        return; // The caller has been interrupted.
    }
    seccomp_notif_resp response{.id = call.id, .val = 0, .error = 0, .flags = 0};
    if (caller(call) != helper_ && changes_a_file(call)) {
        // The caller could swap a path once it has been checked, so the change is made here.
        response.error = -change_file(call);
    } else {
        // A process id is in a register, where the caller cannot change it.
        response.error = caller(call) == helper_ ? 0 : -check_target(call);
        response.flags = response.error == 0 ? SECCOMP_USER_NOTIF_FLAG_CONTINUE : 0;
    }
    ::ioctl(listener.get(), SECCOMP_IOCTL_NOTIF_SEND, &response);
}

int Mediator::check_target(const seccomp_notif& call) const {
    const auto process_or_group = [&](pid_t target) {
        if (target == -1 || target == INT_MIN) {
            return EPERM;
        }
        return target < 0 ? check_group(-target) : check_process(target);
    };
    constexpr int ioprio_who_process = 1;
    switch (call.data.nr) {
    case SCMP_SYS(kill):
        return process_or_group(integer(call, 0));
    case SCMP_SYS(fcntl):
        return process_or_group(integer(call, 2));
    case SCMP_SYS(setpriority):
        return integer(call, 0) == PRIO_PROCESS ? check_process(integer(call, 1)) : EPERM;
    case SCMP_SYS(ioprio_set):
        return integer(call, 0) == ioprio_who_process ? check_process(integer(call, 1)) : EPERM;
    default:
        return check_process(integer(call, 0));
    }
}

int Mediator::check_process(pid_t target) const {
    if (target == 0) {
        return 0;
    }
    // An ancestor may end while we climb, and the target is then adopted: so try again.
    for (int attempt = 0; attempt < 3; ++attempt) {
        auto status = os::process_status(target);
        while (status && status->parent > 1 && status->parent != helper_) {
            status = os::process_status(status->parent);
        }
        if (status) {
            return status->parent == helper_ ? 0 : EPERM;
        }
    }
    return ESRCH;
}

// A run has its own sessions, so a group is wholly inside it or wholly outside.
int Mediator::check_group(pid_t group) const {
    const auto in_group = [&](const os::Child& child) { return ::getpgid(child.pid) == group; };
    return std::ranges::any_of(os::descendants_of(helper_), in_group) ? 0 : ESRCH;
}

int Mediator::change_file(const seccomp_notif& call) const {
    const os::FileIdentity identity(uid_);
    try {
        const os::Fd file = find_file(call);
        const std::string handle = os::path_of(file.get());
        std::string start(own_files_.size(), '\0');
        if (::readlink(handle.c_str(), start.data(), start.size()) == -1 || start != own_files_) {
            return EPERM;
        }
        return apply_change(call, handle) == 0 ? 0 : errno;
    } catch (const std::system_error& error) {
        return error.code().value();
    }
}

} // namespace usbox::helper
