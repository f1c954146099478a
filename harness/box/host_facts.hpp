#pragma once

// What stands between the harness and each mode on a host, as plain values.

#include <cstdint>
#include <string>
#include <vector>

namespace usbox {

// Bit N is the capability whose number is N.
enum class Capabilities : std::uint64_t { all = UINT64_MAX };

// The defaults are those of a plain user on a host that lacks nothing.
struct HostFacts {
    bool is_root = false;
    bool is_container = false;
    bool has_container_apparmor = false; // The profiles of Docker and Podman forbid every mount.
    bool has_full_proc = true;
    bool has_temporary_folder = true;
    bool has_writable_run = true; // Root reserves the programs' user ids there.
    bool has_landlock = true;
    bool has_cgroups_v1 = false;
    bool has_systemd = true;
    Capabilities root_capabilities = Capabilities::all; // For a plain user, those that root would have.
    std::string user_namespace_setting; // "NAME=VALUE", if a sysctl keeps them from plain users.
};

// Only the Host finds out whether there is a temporary folder, so that fact is left true.
HostFacts survey_host();

// Whether /proc shows a process's children and its memory. Where it does not, as under gVisor, a sample
// would read zero, and no limit would hold.
bool has_full_proc();

Capabilities own_capabilities();
// The names, such as "KILL", of those that root needs to run a program under another user id and end it.
std::vector<std::string> missing_for_own_uids(Capabilities held);
// The same for those that it needs, besides, to give the program namespaces and a private root.
std::vector<std::string> missing_for_namespaces(Capabilities held);

} // namespace usbox
