#include "harness/box/helper/filter.hpp"

#include "harness/box/helper/landlock.hpp"
#include "harness/os/error.hpp"

#include <memory>

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

namespace usbox::helper {
namespace {

using Names = std::initializer_list<const char*>;
using Conditions = std::initializer_list<scmp_arg_cmp>;

constexpr std::uint32_t refuse = SCMP_ACT_ERRNO(EPERM);
constexpr std::uint32_t unknown = SCMP_ACT_ERRNO(ENOSYS); // Makes callers fall back to an older call.
constexpr std::uint32_t mediate = SCMP_ACT_NOTIFY;

// The kernel reads only the low half of an int argument, so the high half must not matter here either.
constexpr scmp_arg_cmp is(unsigned argument, std::uint64_t value, std::uint64_t mask = 0xffffffff) {
    return {.arg = argument, .op = SCMP_CMP_MASKED_EQ, .datum_a = mask, .datum_b = value};
}
constexpr scmp_arg_cmp compare(unsigned argument, scmp_compare comparison, std::uint64_t value) {
    return {.arg = argument, .op = comparison, .datum_a = value, .datum_b = 0};
}

void check(int result) {
    if (result < 0) {
        throw std::system_error(-result, std::generic_category(), "cannot load the seccomp filter");
    }
}

// A deny list, since an allow list would break with each new libc. Calls of other ABIs are fatal.
class Filter {
public:
    Filter() : context_(::seccomp_init(SCMP_ACT_ALLOW), ::seccomp_release) {
        check(context_ ? 0 : -ENOMEM);
        check(::seccomp_attr_set(context_.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS));
        check(::seccomp_attr_set(context_.get(), SCMP_FLTATR_API_SYSRAWRC, 1));
    }

    void add(std::uint32_t action, int number, Conditions conditions = {}) {
        check(::seccomp_rule_add_array(context_.get(), action, number,
                                       static_cast<unsigned>(conditions.size()), conditions.begin()));
    }
    void add(std::uint32_t action, Names names, Conditions conditions = {}) {
        for (const char* name : names) {
            const int number = ::seccomp_syscall_resolve_name(name);
            check(number == __NR_SCMP_ERROR ? -EDOM : 0);
            // Other negative numbers are calls that this architecture lacks.
            if (number >= 0) {
                add(action, number, conditions);
            }
        }
    }

    void load() { check(::seccomp_load(context_.get())); }
    [[nodiscard]] os::Fd listener() const { return os::Fd(::seccomp_notify_fd(context_.get())); }

private:
    std::unique_ptr<void, void (*)(scmp_filter_ctx)> context_;
};

// State that namespaces do not separate, and interfaces with a long record of kernel bugs. ptrace
// stays: it cannot leave the box, and LeakSanitizer and debuggers need it.
void add_common_rules(Filter& filter) {
    filter.add(refuse, {"add_key", "request_key", "keyctl", "bpf", "userfaultfd", "perf_event_open", "syslog",
                        "open_by_handle_at", "fanotify_init"});
    filter.add(unknown, {"io_uring_setup", "io_uring_enter", "io_uring_register"});
    // A lease would make the host's own open() of a visible file wait.
    filter.add(refuse, {"fcntl"}, {is(1, F_SETLEASE)});
}

// The kernel refuses mounts and namespaces to a chrooted process without capabilities, and lets none
// trace or renice the helper, which has more. So the helper can keep those calls for itself.
void add_namespace_rules(Filter& filter) {
    filter.add(refuse, {"prlimit64"}, {is(0, 1)});
    // vsock, for one, ignores network namespaces.
    constexpr std::uint32_t no_such_family = SCMP_ACT_ERRNO(EAFNOSUPPORT);
    filter.add(no_such_family, {"socket", "socketpair"}, {compare(0, SCMP_CMP_GT, AF_NETLINK)});
    for (unsigned family = AF_INET + 1; family < AF_NETLINK; ++family) {
        if (family != AF_INET6) {
            filter.add(no_such_family, {"socket", "socketpair"}, {compare(0, SCMP_CMP_EQ, family)});
        }
    }
}

void deny_namespaces_and_shared_state(Filter& filter) {
    filter.add(refuse,
               {"unshare", "setns", "mount", "umount2", "pivot_root", "chroot", "fsopen", "open_tree"});
    // Without a new user namespace, the others need capabilities. A filter cannot read clone3's flags.
    filter.add(refuse, {"clone"}, {is(0, CLONE_NEWUSER, CLONE_NEWUSER)});
    filter.add(unknown, {"clone3"});

    filter.add(refuse, {"socket", "bind", "connect"});
    // A datagram socket can send to any address, even when it is one of a pair.
    filter.add(refuse, {"socketpair"}, {compare(0, SCMP_CMP_NE, AF_UNIX)});
    for (const auto type : {SOCK_DGRAM, SOCK_RAW}) {
        filter.add(refuse, {"socketpair"}, {is(1, type, 0xf)});
    }
    filter.add(refuse, {"shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl", "msgget",
                        "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink"});
}

// Landlock guards contents, but not metadata.
void guard_metadata(Filter& filter, const LandlockSupport& support) {
    filter.add(mediate, {"chmod", "fchmod", "fchmodat", "utimensat"});
    filter.add(refuse, {"utime", "utimes", "futimesat", "chown", "fchown", "lchown", "fchownat",
                        "inotify_add_watch"});
    filter.add(SCMP_ACT_ERRNO(ENOTSUP),
               {"setxattr", "lsetxattr", "fsetxattr", "removexattr", "lremovexattr", "fremovexattr"});
    // Whole families of requests: file flags and versions, XFS, Btrfs, F2FS, and sockets' owners.
    for (const unsigned family : {0x66U, 0x76U, 0x58U, 0x94U, 0xf5U, 0x89U}) {
        filter.add(SCMP_ACT_ERRNO(ENOTTY), {"ioctl"},
                   {is(1, family << _IOC_TYPESHIFT, _IOC_TYPEMASK << _IOC_TYPESHIFT)});
    }
    if (!support.truncation) {
        filter.add(mediate, {"truncate"});
        filter.add(unknown, {"openat2"});
        for (const unsigned unwritable : std::array<unsigned, 2>{O_RDONLY, O_ACCMODE}) {
            filter.add(refuse, {"open"}, {is(1, O_TRUNC | unwritable, O_TRUNC | O_ACCMODE)});
            filter.add(refuse, {"openat"}, {is(2, O_TRUNC | unwritable, O_TRUNC | O_ACCMODE)});
        }
    }
    // Later calls have the same numbers on every architecture, and keep adding ways to do the above.
    constexpr int first_unreviewed = 451;
    constexpr int last_unreviewed = 511;
    for (int number = first_unreviewed; number <= last_unreviewed; ++number) {
        filter.add(unknown, number);
    }
}

// With a uid in common, these calls would reach the harness and other runs.
void guard_processes(Filter& filter, const LandlockSupport& support) {
    filter.add(mediate,
               {"prlimit64", "sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr"},
               {compare(0, SCMP_CMP_NE, 0)});
    filter.add(mediate, {"setpriority", "ioprio_set"});
    if (!support.signals) {
        filter.add(mediate, {"kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"});
        filter.add(mediate, {"fcntl"}, {is(1, F_SETOWN)});
        filter.add(refuse, {"fcntl"}, {is(1, F_SETOWN_EX)});
        filter.add(unknown, {"pidfd_send_signal"});
    }
}

os::Fd load(const protocol::Setup& setup) {
    const Isolation isolation = setup.isolation;
    Filter filter;
    add_common_rules(filter);
    if (isolation == Isolation::namespaces) {
        add_namespace_rules(filter);
    } else if (isolation == Isolation::landlock) {
        const LandlockSupport support = landlock_support();
        deny_namespaces_and_shared_state(filter);
        guard_metadata(filter, support);
        // Space reserved beyond a file's end is not held to RLIMIT_FSIZE.
        filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), {"fallocate"},
                   {is(1, FALLOC_FL_KEEP_SIZE, FALLOC_FL_KEEP_SIZE | FALLOC_FL_PUNCH_HOLE)});
        if (!setup.uid) {
            guard_processes(filter, support);
        }
    }
    filter.load();
    return isolation == Isolation::landlock ? filter.listener() : os::Fd();
}

} // namespace

os::Fd load_filter(const protocol::Setup& setup) {
    try {
        return load(setup);
    } catch (const std::system_error&) {
        if (setup.isolation != Isolation::basic) {
            throw;
        }
        return {};
    }
}

} // namespace usbox::helper
