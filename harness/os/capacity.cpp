#include "harness/os/capacity.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"

#include <algorithm>
#include <thread>

#include <sched.h>

namespace usbox::os {
namespace {

// Zero for "max", "-1" or a missing file.
std::uint64_t setting(const std::filesystem::path& file, std::size_t field = 0) {
    const std::string text = try_read(file).value_or("");
    const auto fields = split(text, ' ');
    return field < fields.size() ? leading_number(fields[field]) : 0;
}

unsigned cores_in_affinity() {
    cpu_set_t set;
    return ::sched_getaffinity(0, sizeof set, &set) == 0 ? static_cast<unsigned>(CPU_COUNT(&set))
                                                         : std::max(std::thread::hardware_concurrency(), 1U);
}

} // namespace

Capacity measure_capacity(const OwnCgroups& cgroups) {
    const unsigned cores = cores_in_affinity();
    Capacity capacity{.cores = cores,
                      .cpus = cores,
                      .memory_bytes =
                          table_value(try_read("/proc/meminfo").value_or(""), "MemAvailable:") * 1024};
    const auto limit_cpus = [&](std::uint64_t quota, std::uint64_t period) {
        if (quota > 0 && period > 0) {
            capacity.cpus =
                static_cast<unsigned>(std::clamp<std::uint64_t>(quota / period, 1, capacity.cpus));
        }
    };
    const auto limit_memory = [&](std::uint64_t bytes) {
        if (bytes > 0) {
            capacity.memory_bytes = std::min(capacity.memory_bytes, bytes);
        }
    };
    for (const auto& folder : lineage_of(cgroups.version2())) {
        limit_cpus(setting(folder / "cpu.max"), setting(folder / "cpu.max", 1));
        limit_memory(setting(folder / "memory.max"));
    }
    for (const auto& folder : lineage_of(cgroups.version1("cpu"))) {
        limit_cpus(setting(folder / "cpu.cfs_quota_us"), setting(folder / "cpu.cfs_period_us"));
    }
    for (const auto& folder : lineage_of(cgroups.version1("memory"))) {
        limit_memory(setting(folder / "memory.limit_in_bytes"));
    }
    return capacity;
}

} // namespace usbox::os
