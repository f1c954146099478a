#include "harness/box/remedy.hpp"

#include <vector>

#include <fmt/core.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

using Texts = std::vector<std::string>;

constexpr const char* proc_remedy = "run on Linux itself, with /proc mounted and CONFIG_PROC_CHILDREN; under "
                                    "gVisor no mode works, so choose another runtime, such as runc";

bool can_give_own_uids(const HostFacts& host) {
    return missing_for_own_uids(host.root_capabilities).empty();
}

// In a container only root gets namespaces: the kernel mounts no new /proc for a user namespace where parts
// of the old one are masked.
Texts options_for_namespaces(const HostFacts& host) {
    Texts options;
    if (!host.is_root) {
        options.emplace_back("--user 0");
    }
    if (!host.has_writable_run) {
        options.emplace_back("--tmpfs /run");
    }
    for (const Texts& names :
         {missing_for_own_uids(host.root_capabilities), missing_for_namespaces(host.root_capabilities)}) {
        for (const std::string& name : names) {
            options.push_back("--cap-add " + name);
        }
    }
    if (host.has_container_apparmor) {
        options.emplace_back("--security-opt apparmor=unconfined");
    }
    return options;
}

// A plain user needs neither capabilities nor /run, so that is less to grant than any capability.
Texts options_for_landlock(const HostFacts& host) {
    if (host.is_root && !can_give_own_uids(host)) {
        return {"--user 65534"};
    }
    if (host.is_root && !host.has_writable_run) {
        return {"--tmpfs /run"};
    }
    return {};
}

// Docker and Podman spell these options alike.
Texts changes_to_container(Isolation isolation, const HostFacts& host) {
    Texts options;
    if (isolation == Isolation::namespaces) {
        options = options_for_namespaces(host);
    } else if (isolation == Isolation::landlock) {
        options = options_for_landlock(host);
    }
    if (!host.has_temporary_folder) {
        options.emplace_back("--tmpfs /tmp:exec");
    }
    if (options.empty()) {
        return {};
    }
    return {fmt::format("start the container with: {}", fmt::join(options, " "))};
}

Texts changes_to_machine(Isolation isolation, const HostFacts& host) {
    Texts changes;
    if (!host.has_temporary_folder) {
        changes.emplace_back(
            "set TMPDIR to a writable folder that is not mounted noexec, and that other users can reach");
    }
    // Basic isolation does without user ids of its own where it cannot have them.
    if (isolation != Isolation::basic && host.is_root) {
        if (!can_give_own_uids(host)) {
            changes.emplace_back("run as a plain user");
        } else if (!host.has_writable_run) {
            changes.emplace_back("make /run writable, or run as a plain user");
        }
    }
    if (isolation == Isolation::namespaces && !host.is_root && !host.user_namespace_setting.empty()) {
        changes.push_back("sudo sysctl " + host.user_namespace_setting);
    }
    return changes;
}

// What is left to say when no fact explains the failure.
const char* requirements_of(Isolation isolation) {
    switch (isolation) {
    case Isolation::namespaces:
        return "run on Linux 5.14 or later, outside any chroot, as root or with user namespaces";
    case Isolation::landlock:
        return "run as a plain user, under no seccomp filter stricter than a container's default";
    case Isolation::basic:
        break;
    }
    return "make $TMPDIR or /tmp writable, and raise the limits that `ulimit -Ha` shows";
}

} // namespace

std::string isolation_remedy(Isolation isolation, const HostFacts& host) {
    if (!host.has_full_proc) {
        return proc_remedy;
    }
    Texts changes =
        host.is_container ? changes_to_container(isolation, host) : changes_to_machine(isolation, host);
    if (isolation == Isolation::landlock && !host.has_landlock) {
        changes.emplace_back("boot Linux 5.13 or later with landlock in its lsm= list (see "
                             "/sys/kernel/security/lsm); a container also needs Docker 23 or later");
    }
    if (changes.empty()) {
        changes.emplace_back(requirements_of(isolation));
    }
    for (std::string& change : changes) {
        change = fmt::format("for {}, {}", name_of(isolation), change);
    }
    return fmt::format("{}", fmt::join(changes, "\n"));
}

std::string cgroup_remedy(const HostFacts& host) {
    if (!host.has_full_proc) {
        return proc_remedy;
    }
    if (host.is_container) {
        return "for cgroups, run outside the container; proc accounting keeps the same limits within it";
    }
    if (host.has_cgroups_v1) {
        return "for cgroups, run as root with /sys/fs/cgroup writable, or boot with "
               "systemd.unified_cgroup_hierarchy=1";
    }
    if (!host.has_systemd) {
        return "for cgroups, start the harness alone in a writable cgroup that has the memory and pids "
               "controllers";
    }
    if (host.is_root) {
        return "for cgroups, systemd-run --scope -p Delegate=yes usbox-harness ...";
    }
    return "for cgroups, sudo apt install dbus-user-session libpam-systemd && sudo loginctl enable-linger "
           "$USER, then log in again";
}

} // namespace usbox
