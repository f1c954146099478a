#include "harness/box/helper/mediator.hpp"

#include "harness/os/error.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"

#include <algorithm>
#include <array>
#include <climits>

#include <seccomp.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

using protocol::Refusal;

bool is_one_of(const Call& call, std::initializer_list<int> numbers) {
    return std::ranges::count(numbers, call.number()) > 0;
}

bool changes_a_file(const Call& call) {
    return is_one_of(call, {SCMP_SYS(chmod), SCMP_SYS(fchmod), SCMP_SYS(fchmodat), SCMP_SYS(utimensat),
                            SCMP_SYS(truncate)});
}

// The filter refers these calls only so that their refusal is known.
Refusal refusal_of(const Call& call) {
    if (is_one_of(call, {SCMP_SYS(bind), SCMP_SYS(socketpair)})) {
        return Refusal::socket;
    }
    if (is_one_of(call, {SCMP_SYS(shmget), SCMP_SYS(semget), SCMP_SYS(msgget)})) {
        return Refusal::system_v;
    }
    if (call.number() == SCMP_SYS(mq_open)) {
        return Refusal::message_queue;
    }
    return call.number() == SCMP_SYS(inotify_add_watch) ? Refusal::inotify : Refusal::none;
}

int apply_change(const Call& call, const std::string& path) {
    switch (call.number()) {
    case SCMP_SYS(utimensat):
        return call.argument(2) == 0
                   ? ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0)
                   : ::utimensat(AT_FDCWD, path.c_str(), call.read<std::array<timespec, 2>>(2).data(), 0);
    case SCMP_SYS(truncate):
        // The kernel would hold the file to the keeper's limit, and not to the caller's.
        if (call.argument(1) > call.file_size_limit()) {
            throw std::system_error(EFBIG, std::generic_category());
        }
        return ::truncate(path.c_str(), static_cast<off_t>(call.argument(1)));
    default:
        return ::chmod(path.c_str(),
                       static_cast<mode_t>(call.argument(call.number() == SCMP_SYS(fchmodat) ? 2 : 1)));
    }
}

} // namespace

void Mediator::answer(const os::Fd& listener) {
    const auto call = Call::receive(listener);
    if (!call) {
        return;
    }
    // A signal takes a waiting call back, and may make it fail with EINTR. Only its number is missed.
    if (last_serial_ && call->serial() != *last_serial_ + 1) {
        board_.has_missed_a_call = true;
    }
    Reply reply;
    try {
        reply = decide(*call);
    } catch (const std::system_error& error) {
        reply = {.error = error.code().value()};
    }
    if (call->reply(reply)) {
        last_serial_ = call->serial();
    }
}

Reply Mediator::decide(const Call& call) {
    if (call.caller() == helper_) {
        return Reply::proceed();
    }
    // A program that ignores the failure of `socket` comes here without one, and wants no Unix socket.
    if (call.number() == SCMP_SYS(bind) && call.integer(0) < 0) {
        return {.error = EBADF};
    }
    if (const Refusal refusal = refusal_of(call); refusal != Refusal::none) {
        board_.refusal = refusal;
        return {.error = EPERM};
    }
    if (call.number() == SCMP_SYS(connect)) {
        const os::FileIdentity identity(uid_);
        return names_.connect(call);
    }
    if (const auto* kind = std::ranges::find(path_calls, call.number(), &PathCall::number);
        kind != path_calls.end()) {
        const os::FileIdentity identity(uid_);
        return redirector_.answer(call, *kind);
    }
    if (changes_a_file(call)) {
        // The caller could swap a path once it has been checked, so the change is made here.
        return {.error = change_file(call)};
    }
    // A process id is in a register, where the caller cannot change it.
    const int error = check_target(call);
    return {.error = error, .proceeds = error == 0};
}

// Finds the file that the caller means by a path.
os::Fd Mediator::find_file(const Call& call, PathArguments arguments, int flags) const {
    const int folder = arguments.folder ? call.integer(*arguments.folder) : AT_FDCWD;
    const os::Fd start = os::open(call.path_of(folder), O_PATH);
    std::string path = redirector_.real_path(call, arguments).value_or(call.read_path(arguments.path));
    if (constexpr std::string_view self = "/proc/self/"; path.starts_with(self)) {
        path = os::proc_path(call.caller(), path.substr(self.size()));
    }
    return os::open(start.get(), path, O_PATH | ((flags & AT_SYMLINK_NOFOLLOW) != 0 ? O_NOFOLLOW : 0));
}

os::Fd Mediator::find_file(const Call& call) const {
    const bool has_no_path =
        call.number() == SCMP_SYS(fchmod) || (call.number() == SCMP_SYS(utimensat) && call.argument(1) == 0);
    if (has_no_path) {
        return os::open(call.path_of(call.integer(0)), O_PATH);
    }
    switch (call.number()) {
    case SCMP_SYS(fchmodat):
        return find_file(call, {.path = 1, .folder = 0});
    case SCMP_SYS(utimensat):
        return find_file(call, {.path = 1, .folder = 0}, call.integer(3));
    default:
        return find_file(call, {.path = 0, .folder = {}});
    }
}

int Mediator::check_target(const Call& call) const {
    const auto process_or_group = [&](pid_t target) {
        if (target == -1 || target == INT_MIN) {
            return EPERM;
        }
        return target < 0 ? check_group(-target) : check_process(target);
    };
    constexpr int ioprio_who_process = 1;
    switch (call.number()) {
    case SCMP_SYS(kill):
        return process_or_group(call.integer(0));
    case SCMP_SYS(fcntl):
        return process_or_group(call.integer(2));
    case SCMP_SYS(setpriority):
        return call.integer(0) == PRIO_PROCESS ? check_process(call.integer(1)) : EPERM;
    case SCMP_SYS(ioprio_set):
        return call.integer(0) == ioprio_who_process ? check_process(call.integer(1)) : EPERM;
    default:
        return check_process(call.integer(0));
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

int Mediator::change_file(const Call& call) const {
    const os::FileIdentity identity(uid_);
    const os::Fd file = find_file(call);
    const std::string handle = os::path_of(file.get());
    std::string start(own_files_.size(), '\0');
    if (::readlink(handle.c_str(), start.data(), start.size()) == -1 || start != own_files_) {
        return EPERM;
    }
    return apply_change(call, handle) == 0 ? 0 : errno;
}

} // namespace usbox::helper
