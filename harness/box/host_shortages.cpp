#include "harness/box/host_shortages.hpp"

#include "harness/os/file.hpp"

#include <utility>

#include <unistd.h>

namespace usbox {

ShortageFiles shortage_files_of(const os::OwnCgroups& cgroups, Accounting accounting) {
    ShortageFiles files;
    const auto unified = cgroups.version2();
    // Both versions count a kill where its victim was, and version 1 a refusal where the fork was. That is in
    // our own cgroup only if boxes have none.
    if (accounting == Accounting::proc) {
        if (const auto memory = cgroups.version1("memory")) {
            files.kills.push_back(*memory / "memory.oom_control");
        } else if (unified) {
            files.kills.push_back(*unified / "memory.events");
        }
    }
    if (const auto pids = cgroups.version1("pids")) {
        if (accounting == Accounting::proc) {
            files.refusals.push_back(*pids / "pids.events");
        }
        return files;
    }
    // A kernel without pids.events.local counts a refusal where the fork was. One with it counts a refusal
    // where the limit was, and its pids.events also includes the refusals by the boxes' own limits.
    for (const std::filesystem::path& folder : os::lineage_of(unified)) {
        const std::filesystem::path local = folder / "pids.events.local";
        files.refusals.push_back(::access(local.c_str(), F_OK) == 0 ? local : folder / "pids.events");
    }
    return files;
}

HostShortages::Counter::Counter(std::span<const std::filesystem::path> files, const char* key) : key_(key) {
    for (const std::filesystem::path& path : files) {
        if (os::Fd file = os::try_open(AT_FDCWD, path, O_RDONLY)) {
            files_.push_back(std::move(file));
        }
    }
    has_risen();
}

bool HostShortages::Counter::has_risen() {
    std::uint64_t count = 0;
    for (const os::Fd& file : files_) {
        count += os::table_value(os::read_all(file), key_);
    }
    return count > std::exchange(last_, count);
}

HostShortages::HostShortages(const ShortageFiles& files)
    : kills_(files.kills, "oom_kill"), refusals_(files.refusals, "max") {}

Totals HostShortages::take() {
    return {.refused_a_process = refusals_.has_risen() ? Shortage::on_host : Shortage::none,
            .out_of_memory = kills_.has_risen() ? Shortage::on_host : Shortage::none};
}

} // namespace usbox
