#include "harness/box/helper/child.hpp"

#include "harness/box/helper/capabilities.hpp"
#include "harness/os/error.hpp"
#include "harness/os/process.hpp"

#include <array>
#include <csignal>

#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox::helper {
namespace {

// The child borrows the helper's memory until exec, which saves copying page tables and lets it
// report here. So it makes only raw system calls: no allocation, no exceptions, and none of libc's
// wrappers that act on a whole process.
struct Shared {
    const ChildPlan& plan;
    char* const* arguments = nullptr;
    char* const* environment = nullptr;
    bool is_template = false;
    const char* failed_step = nullptr;
    int error = 0;

    long must(long result, const char* step) {
        if (result == -1) {
            failed_step = step;
            error = errno;
            ::_exit(1);
        }
        return result;
    }
};

void raise_loopback(Shared& shared) {
    constexpr const char* step = "cannot bring up the loopback network";
    const long socket = shared.must(::syscall(SYS_socket, AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0), step);
    ifreq request{};
    std::string_view("lo").copy(request.ifr_name, IFNAMSIZ - 1);
    request.ifr_flags = IFF_UP;
    shared.must(::syscall(SYS_ioctl, socket, SIOCSIFFLAGS, &request), step);
}

// Only an ambient capability outlasts exec.
void keep_one_capability(Shared& shared) {
    constexpr const char* step = "cannot keep a capability";
    shared.must(
        set_capabilities({.permitted = template_capability_bit, .inheritable = template_capability_bit}),
        step);
    shared.must(::syscall(SYS_prctl, PR_CAP_AMBIENT, PR_CAP_AMBIENT_RAISE, template_capability, 0, 0), step);
}

// Each step needs the privileges that the next one gives up.
void confine(Shared& shared) {
    const ChildPlan& plan = shared.plan;
    if (plan.start.network == Network::loopback) {
        raise_loopback(shared);
    }
    if (plan.root != -1) {
        // Besides hiding the host, being chrooted makes the kernel refuse new user namespaces.
        shared.must(::syscall(SYS_fchdir, plan.root), "cannot enter the private root");
        shared.must(::syscall(SYS_chroot, "."), "cannot enter the private root");
    }
    shared.must(::syscall(SYS_chdir, plan.work), "cannot enter the working folder");
    if (plan.ruleset != -1) {
        shared.must(::syscall(SYS_landlock_restrict_self, plan.ruleset, 0),
                    "cannot apply the Landlock rules");
    }
    for (const protocol::Rlimit& limit : plan.start.rlimits) {
        shared.must(::syscall(SYS_prlimit64, 0, limit.resource, &limit.value, nullptr),
                    "cannot set a resource limit");
    }
    if (const auto id = plan.setup.uid) {
        shared.must(::syscall(SYS_setresgid, *id, *id, *id), "cannot change the group id");
        shared.must(::syscall(SYS_setresuid, *id, *id, *id), "cannot change the user id");
    }
    if (shared.is_template) {
        keep_one_capability(shared);
    } else {
        shared.must(set_capabilities({}), "cannot drop the capabilities");
    }
    // A change of uid would clear this.
    shared.must(::syscall(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL), "cannot tie the program to the helper");
}

// Connecting a datagram socket only looks for a route. Nothing is sent.
bool has_route_to_loopback() {
    const sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    return ::syscall(SYS_connect, ::syscall(SYS_socket, AF_INET, SOCK_DGRAM, 0), &address, sizeof address) ==
           0;
}

bool has_fixed_addresses() {
    constexpr unsigned long only_ask = 0xffffffff;
    const long persona = ::syscall(SYS_personality, only_ask);
    return persona != -1 && (persona & ADDR_NO_RANDOMIZE) != 0;
}

// Some kernels accept a restriction and ignore it, so the harness has each one tried.
int rehearse() {
    using protocol::Rehearsal;
    const long copy = ::syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (copy == 0) {
        ::_exit(0);
    }
    const auto bit = [](bool happened, int value) { return happened ? value : 0; };
    return bit(copy > 0, Rehearsal::forked) | bit(has_route_to_loopback(), Rehearsal::had_network) |
           bit(::syscall(SYS_openat, AT_FDCWD, "/sys", O_RDONLY) != -1, Rehearsal::read_host) |
           bit(::syscall(SYS_geteuid) == 0, Rehearsal::stayed_root) |
           bit(::syscall(SYS_keyctl, -1) != -1 || errno != EPERM, Rehearsal::unfiltered) |
           bit(has_fixed_addresses(), Rehearsal::had_fixed_addresses);
}

int become_program(void* argument) {
    Shared& shared = *static_cast<Shared*>(argument);
    const ChildPlan& plan = shared.plan;
    // A session of its own has no terminal, and no process group in common with anything else.
    shared.must(::syscall(SYS_setsid), "cannot start a session");
    int target = 0;
    for (const os::Fd& stream : plan.streams) {
        shared.must(::syscall(SYS_dup3, stream.get(), target++, 0), "cannot attach a stream");
    }
    confine(shared);
    // The helper has no handlers and ignores nothing, so only the mask is left to reset.
    const std::uint64_t no_signals = 0;
    shared.must(::syscall(SYS_rt_sigprocmask, SIG_SETMASK, &no_signals, nullptr, sizeof no_signals),
                "cannot unblock signals");

    plan.board.started_at = Clock::now();
    if (plan.start.program.empty()) {
        return rehearse();
    }
    ::syscall(SYS_execve, plan.start.program.c_str(), shared.arguments, shared.environment);
    shared.error = errno;
    return 1;
}

} // namespace

Child start_child(const ChildPlan& plan) {
    const std::vector<char*> arguments = os::c_strings(plan.start.arguments);
    const std::vector<char*> environment = os::c_strings(plan.start.environment);
    Shared shared{.plan = plan, .arguments = arguments.data(), .environment = environment.data()};

    alignas(64) static std::array<char, 32768> stack;
    const int flags =
        CLONE_VM | CLONE_VFORK | SIGCHLD | (plan.start.network == Network::loopback ? CLONE_NEWNET : 0);
    const pid_t pid = os::check(::clone(become_program, stack.data() + stack.size(), flags, &shared),
                                "cannot start a process");
    if (shared.failed_step != nullptr) {
        throw std::system_error(shared.error, std::generic_category(), shared.failed_step);
    }
    return {.pid = pid, .exec_error = shared.error};
}

void exec_template(const ChildPlan& plan) {
    const std::vector<char*> arguments = os::c_strings(plan.start.arguments);
    const std::vector<char*> environment = os::c_strings(plan.start.environment);
    Shared shared{
        .plan = plan, .arguments = arguments.data(), .environment = environment.data(), .is_template = true};
    shared.must(::prctl(PR_SET_KEEPCAPS, 1), "cannot keep a capability");
    ::_exit(become_program(&shared));
}

} // namespace usbox::helper
