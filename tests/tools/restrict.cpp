// restrict [OPTION...] -- COMMAND...: runs a command as a poorer host would.
//   --container    As default Docker: read-only cgroups, few capabilities, no namespaces or mounts.
//   --nobody       As the user nobody.
//   --fail CALL    With that system call refused.
//   --fake CALL    With that system call accepted and ignored.

#include "harness/os/error.hpp"

#include <algorithm>
#include <array>
#include <iostream>
#include <span>

#include <fcntl.h>
#include <grp.h>
#include <linux/capability.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace {

using usbox::os::check;

void answer(scmp_filter_ctx filter, const char* call, int error,
            std::span<const scmp_arg_cmp> conditions = {}) {
    errno = -::seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(static_cast<unsigned>(error)),
                                      ::seccomp_syscall_resolve_name(call),
                                      static_cast<unsigned>(conditions.size()), conditions.data());
    check(errno != 0 ? -1 : 0, "cannot filter", call);
}

// These mounts are this process's own copy. The host's stay as they are.
void make_cgroups_read_only() {
    check(::unshare(CLONE_NEWNS), "cannot copy the mounts");
    check(::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr), "cannot detach the mounts");
    mount_attr change{.attr_set = MOUNT_ATTR_RDONLY};
    check(::mount_setattr(AT_FDCWD, "/sys/fs/cgroup", AT_RECURSIVE, &change, sizeof change),
          "cannot protect the cgroups");
    if (::access("/run/systemd", F_OK) == 0) {
        check(::mount("tmpfs", "/run/systemd", "tmpfs", 0, nullptr), "cannot hide systemd");
    }
}

void imitate_container(scmp_filter_ctx filter) {
    constexpr std::array kept{CAP_CHOWN,   CAP_DAC_OVERRIDE,     CAP_FSETID,     CAP_FOWNER,     CAP_MKNOD,
                              CAP_NET_RAW, CAP_SETGID,           CAP_SETUID,     CAP_SETFCAP,    CAP_SETPCAP,
                              CAP_KILL,    CAP_NET_BIND_SERVICE, CAP_SYS_CHROOT, CAP_AUDIT_WRITE};
    if (::geteuid() == 0) {
        make_cgroups_read_only();
        for (int capability = 0; ::prctl(PR_CAPBSET_READ, capability) != -1; ++capability) {
            if (std::ranges::count(kept, capability) == 0) {
                check(::prctl(PR_CAPBSET_DROP, capability), "cannot drop a capability");
            }
        }
    }
    for (const char* call :
         {"unshare", "setns", "mount", "umount2", "pivot_root", "mount_setattr", "open_tree", "fsopen"}) {
        answer(filter, call, EPERM);
    }
    answer(filter, "clone3", ENOSYS);
    for (const unsigned flag : std::initializer_list<unsigned>{CLONE_NEWUSER, CLONE_NEWNS, CLONE_NEWPID,
                                                               CLONE_NEWNET, CLONE_NEWIPC, CLONE_NEWUTS}) {
        answer(
            filter, "clone", EPERM,
            std::array{scmp_arg_cmp{.arg = 0, .op = SCMP_CMP_MASKED_EQ, .datum_a = flag, .datum_b = flag}});
    }
}

void become_nobody() {
    constexpr uid_t nobody = 65534;
    check(::setgroups(0, nullptr), "cannot drop the groups");
    check(::setresgid(nobody, nobody, nobody), "cannot change the group");
    check(::setresuid(nobody, nobody, nobody), "cannot change the user");
}

} // namespace

int main(int /*argc*/, char** argv) try {
    scmp_filter_ctx filter = ::seccomp_init(SCMP_ACT_ALLOW);
    ::seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_ALLOW);
    bool filtered = false;
    for (++argv; *argv != nullptr && std::string_view(*argv) != "--"; ++argv) {
        const std::string_view option = *argv;
        filtered = filtered || option != "--nobody";
        if (option == "--container") {
            imitate_container(filter);
        } else if (option == "--nobody") {
            become_nobody();
        } else {
            answer(filter, *++argv, option == "--fake" ? 0 : EPERM);
        }
    }
    check(*argv == nullptr || (filtered && ::seccomp_load(filter) != 0) ? -1 : 0, "cannot load the filter");
    return check(::execvp(argv[1], argv + 1), "cannot run", argv[1]);
} catch (const std::exception& error) {
    std::cerr << "restrict: " << error.what() << '\n';
    return 126;
}
