#pragma once

// A container, or any other cgroup around the harness, has limits of its own. A program that meets one sees
// only a SIGKILL or a failed fork, and its box's own counters need not show it. The kernel counts both in the
// cgroups that the harness is in.

#include "harness/box/meter.hpp"
#include "harness/model/modes.hpp"
#include "harness/os/fd.hpp"
#include "harness/os/own_cgroup.hpp"

namespace usbox {

// The files that hold those counts. One that this host lacks is passed over.
struct ShortageFiles {
    std::vector<std::filesystem::path> kills;    // With a line oom_kill.
    std::vector<std::filesystem::path> refusals; // With a line max.
};
ShortageFiles shortage_files_of(const os::OwnCgroups& cgroups, Accounting accounting);

class HostShortages {
public:
    explicit HostShortages(const ShortageFiles& files);

    // What the host has been short of since the last call. The counters are shared by all boxes, so they do
    // not say which run met the limit.
    Totals take();

private:
    class Counter {
    public:
        Counter(std::span<const std::filesystem::path> files, const char* key);
        bool has_risen();

    private:
        std::vector<os::Fd> files_;
        const char* key_;
        std::uint64_t last_ = 0;
    };

    Counter kills_;
    Counter refusals_;
};

} // namespace usbox
