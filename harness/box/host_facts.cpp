#include "harness/box/host_facts.hpp"

#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/os/own_cgroup.hpp"

#include <array>
#include <initializer_list>
#include <string_view>

#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/statvfs.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace usbox {
namespace {

struct Capability {
    unsigned number = 0;
    const char* name = "";
};

std::vector<std::string> missing(Capabilities held, std::initializer_list<Capability> needed) {
    std::vector<std::string> names;
    for (const Capability& capability : needed) {
        const std::uint64_t bit = std::uint64_t{1} << capability.number;
        if ((static_cast<std::uint64_t>(held) & bit) == 0) {
            names.emplace_back(capability.name);
        }
    }
    return names;
}

Capabilities bounding_set() {
    std::uint64_t bits = 0;
    for (unsigned number = 0; number <= CAP_LAST_CAP; ++number) {
        if (::prctl(PR_CAPBSET_READ, number) == 1) {
            bits |= std::uint64_t{1} << number;
        }
    }
    return Capabilities{bits};
}

bool exists(const char* path) {
    return ::access(path, F_OK) == 0;
}

bool is_mounted_writable(const char* folder) {
    struct statvfs status{};
    return ::statvfs(folder, &status) == 0 && (status.f_flag & ST_RDONLY) == 0;
}

// Docker and Podman each leave a file. Other engines are known only by their seccomp filter, which a
// service of systemd may have too.
bool is_container(bool has_systemd) {
    if (exists("/.dockerenv") || exists("/run/.containerenv")) {
        return true;
    }
    return !has_systemd && ::prctl(PR_GET_SECCOMP) > 0;
}

bool has_container_apparmor() {
    const std::string profile = os::try_read("/proc/self/attr/current").value_or("");
    return profile.starts_with("docker-default") || profile.starts_with("containers-default");
}

std::string user_namespace_setting() {
    if (os::try_read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1\n") {
        return "kernel.apparmor_restrict_unprivileged_userns=0";
    }
    if (os::try_read("/proc/sys/kernel/unprivileged_userns_clone") == "0\n") {
        return "kernel.unprivileged_userns_clone=1";
    }
    if (os::try_read("/proc/sys/user/max_user_namespaces") == "0\n") {
        return "user.max_user_namespaces=15000";
    }
    return {};
}

} // namespace

HostFacts survey_host() {
    const bool is_root = ::geteuid() == 0;
    const bool has_systemd = exists("/run/systemd/system");
    return {
        .is_root = is_root,
        .is_container = is_container(has_systemd),
        .has_container_apparmor = has_container_apparmor(),
        .has_full_proc = has_full_proc(),
        .has_writable_run = is_mounted_writable("/run"),
        .has_landlock =
            ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION) > 0,
        .has_cgroups_v1 = os::OwnCgroups().version1("memory").has_value(),
        .has_systemd = has_systemd,
        .root_capabilities = is_root ? own_capabilities() : bounding_set(),
        .user_namespace_setting = user_namespace_setting(),
    };
}

bool has_full_proc() {
    return ::access("/proc/thread-self/children", R_OK) == 0 &&
           os::try_read("/proc/self/status").value_or("").find("\nRssAnon:") != std::string::npos;
}

Capabilities own_capabilities() {
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> halves{};
    os::check(::syscall(SYS_capget, &header, halves.data()), "cannot read the harness's capabilities");
    return Capabilities{(std::uint64_t{halves[1].effective} << 32U) | halves[0].effective};
}

std::vector<std::string> missing_for_own_uids(Capabilities held) {
    return missing(held, {{CAP_CHOWN, "CHOWN"},
                          {CAP_DAC_OVERRIDE, "DAC_OVERRIDE"},
                          {CAP_KILL, "KILL"},
                          {CAP_SETGID, "SETGID"},
                          {CAP_SETUID, "SETUID"}});
}

std::vector<std::string> missing_for_namespaces(Capabilities held) {
    return missing(held,
                   {{CAP_SETPCAP, "SETPCAP"}, {CAP_SYS_ADMIN, "SYS_ADMIN"}, {CAP_SYS_CHROOT, "SYS_CHROOT"}});
}

} // namespace usbox
