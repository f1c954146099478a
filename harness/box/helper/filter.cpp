#include "harness/box/helper/filter.hpp"

#include "harness/box/helper/landlock.hpp"
#include "harness/box/helper/path_calls.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"

#include <array>
#include <memory>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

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

    // Loads it, and returns where it refers calls. libseccomp has yet to learn these flags.
    [[nodiscard]] os::Fd load_with_listener() const {
        const os::Fd file = os::make_memory_file("filter");
        check(::seccomp_export_bpf(context_.get(), file.get()));
        std::string code = os::read_all(file);
        const sock_fprog program{.len = static_cast<std::uint16_t>(code.size() / sizeof(sock_filter)),
                                 .filter = reinterpret_cast<sock_filter*>(code.data())};
        const auto load_with = [&](unsigned long flags) {
            return static_cast<int>(::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                              SECCOMP_FILTER_FLAG_NEW_LISTENER | flags, &program));
        };
        // Since Linux 5.19, no signal handler need interrupt a call that the keeper has begun on.
        os::Fd listener(load_with(SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV));
        if (!listener) {
            listener = os::Fd(os::check(load_with(0), "cannot load the seccomp filter"));
        }
        // Since 6.6, the keeper can take the caller's CPU rather than wake another.
        constexpr unsigned long set_flags = SECCOMP_IOW(4, __u64);
        constexpr unsigned long wake_in_step = 1;
        ::ioctl(listener.get(), set_flags, wake_in_step);
        return listener;
    }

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
    // On a run's terminal, these would make it a controlling one, forge input, and load other line
    // disciplines.
    for (const unsigned request : std::array<unsigned, 3>{TIOCSCTTY, TIOCSTI, TIOCSETD}) {
        filter.add(refuse, {"ioctl"}, {is(1, request)});
    }
    // Node makes its output non-blocking by this request, and at `process.exit` drops what a full pipe has
    // not taken yet. So the request succeeds, and does nothing.
    for (const unsigned stream : std::array<unsigned, 2>{STDOUT_FILENO, STDERR_FILENO}) {
        filter.add(SCMP_ACT_ERRNO(0), {"ioctl"}, {is(0, stream), is(1, FIONBIO)});
    }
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

    // A listener of its own would let a program approve its calls once the keeper has gone.
    filter.add(refuse, {"seccomp"},
               {is(1, SECCOMP_FILTER_FLAG_NEW_LISTENER, SECCOMP_FILTER_FLAG_NEW_LISTENER)});

    // The keeper lets neither of these proceed, so a stream socket reaches only its own pair.
    filter.add(mediate, {"bind", "connect"});
    filter.add(refuse, {"socket", "socketpair"}, {compare(0, SCMP_CMP_NE, AF_UNIX)});
    // A datagram socket can send to any address, even when it is one of a pair. syslog asks for a single one
    // and does well without, so the keeper hears only of pairs.
    for (const auto type : {SOCK_DGRAM, SOCK_RAW}) {
        filter.add(refuse, {"socket"}, {compare(0, SCMP_CMP_EQ, AF_UNIX), is(1, type, 0xf)});
        filter.add(mediate, {"socketpair"}, {compare(0, SCMP_CMP_EQ, AF_UNIX), is(1, type, 0xf)});
    }
    filter.add(mediate, {"shmget", "semget", "msgget", "mq_open"});
    filter.add(refuse, {"shmat", "shmctl", "semop", "semtimedop", "semctl", "msgsnd", "msgrcv", "msgctl",
                        "mq_unlink"});
}

// See redirector.hpp.
void refer_paths(Filter& filter) {
    for (const PathCall& call : path_calls) {
        if (call.number >= 0) {
            filter.add(mediate, call.number);
        }
    }
    // It is not among those, since an older Landlock would not judge it if it proceeded.
    filter.add(mediate, {"truncate"});
}

// Opening a file for reading may truncate it too. These rules overlap those that refer `open`, and only
// between two filters is a refusal sure to win.
void load_truncation_filter() {
    Filter filter;
    for (const unsigned unwritable : std::array<unsigned, 2>{O_RDONLY, O_ACCMODE}) {
        filter.add(refuse, {"open"}, {is(1, O_TRUNC | unwritable, O_TRUNC | O_ACCMODE)});
        filter.add(refuse, {"openat"}, {is(2, O_TRUNC | unwritable, O_TRUNC | O_ACCMODE)});
    }
    filter.load();
}

// Landlock guards contents, but not metadata.
void guard_metadata(Filter& filter, const LandlockSupport& support) {
    filter.add(mediate, {"chmod", "fchmod", "fchmodat", "utimensat", "inotify_add_watch"});
    filter.add(refuse, {"utime", "utimes", "futimesat", "chown", "fchown", "lchown", "fchownat"});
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
        load_truncation_filter();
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
        if (setup.redirects) {
            refer_paths(filter);
        }
        // Space reserved beyond a file's end is not held to RLIMIT_FSIZE.
        filter.add(SCMP_ACT_ERRNO(EOPNOTSUPP), {"fallocate"},
                   {is(1, FALLOC_FL_KEEP_SIZE, FALLOC_FL_KEEP_SIZE | FALLOC_FL_PUNCH_HOLE)});
        if (!setup.uid) {
            guard_processes(filter, support);
        }
        return filter.load_with_listener();
    }
    filter.load();
    return {};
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
