#include "harness/box/remedy.hpp"

#include "harness/os/file.hpp"
#include "harness/os/own_cgroup.hpp"

#include <unistd.h>

namespace usbox {
namespace {

bool setting_is(const char* path, std::string_view value) {
    return os::try_read(path) == std::string(value) + "\n";
}

bool under_seccomp() {
    return os::table_value(os::try_read("/proc/self/status").value_or(""), "Seccomp:") != 0;
}

std::string namespaces_remedy() {
    if (::geteuid() != 0) {
        if (setting_is("/proc/sys/kernel/apparmor_restrict_unprivileged_userns", "1")) {
            return "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0";
        }
        if (setting_is("/proc/sys/kernel/unprivileged_userns_clone", "0")) {
            return "sudo sysctl kernel.unprivileged_userns_clone=1";
        }
        if (setting_is("/proc/sys/user/max_user_namespaces", "0")) {
            return "sudo sysctl user.max_user_namespaces=15000";
        }
    }
    return under_seccomp()
               ? "a container's seccomp profile may forbid them: docker run --privileged"
               : "run on Linux 5.14 or later, outside any chroot, as root or with user namespaces";
}

} // namespace

std::string isolation_remedy(Isolation isolation) {
    switch (isolation) {
    case Isolation::namespaces:
        return "for namespaces, " + namespaces_remedy();
    case Isolation::landlock:
        return "for landlock, boot Linux 5.13 or later with landlock in its lsm= list (see "
               "/sys/kernel/security/lsm); a container needs Docker 23 or later, with its default "
               "capabilities";
    case Isolation::basic:
        break;
    }
    return "for basic, make $TMPDIR or /tmp writable, and raise the limits that `ulimit -Ha` shows";
}

std::string cgroup_remedy() {
    if (os::OwnCgroups().version1("memory")) {
        return "for cgroups, run as root with /sys/fs/cgroup writable, or boot with "
               "systemd.unified_cgroup_hierarchy=1";
    }
    if (::access("/run/systemd/system", F_OK) == -1) {
        return "for cgroups, start the harness alone in a writable cgroup that has the memory and pids "
               "controllers";
    }
    return ::geteuid() == 0
               ? "for cgroups, systemd-run --scope -p Delegate=yes usbox-harness ..."
               : "for cgroups, sudo apt install dbus-user-session libpam-systemd && sudo loginctl "
                 "enable-linger $USER, then log in again";
}

} // namespace usbox
