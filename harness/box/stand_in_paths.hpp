#pragma once

// Without a private root, /tmp and /dev/shm are the host's, and no program may use them. The box's own
// temporary folder stands in for both.

#include <algorithm>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace usbox {

// Where a path is to be found beneath the box's temporary folder.
struct StandIn {
    std::string first; // "." for /tmp itself.
    std::string rest;  // Empty, or a relative path with no "..".
    bool is_shared_memory = false;

    bool operator==(const StandIn&) const = default;
};

// Whether one of two absolute paths is the other, or lies beneath it.
inline bool are_in_line(const std::string& one, const std::string& other) {
    return (one + "/").starts_with(other + "/") || (other + "/").starts_with(one + "/");
}

// Nothing if the absolute `path` means what it says: it lies elsewhere, or its first name beneath /tmp leads
// to one of `host_paths`, which are the box's own folder and what it is granted.
inline std::optional<StandIn> stand_in_for(const std::filesystem::path& path,
                                           std::span<const std::string> host_paths) {
    std::string normal = path.lexically_normal();
    if (normal.ends_with('/')) {
        normal.pop_back();
    }
    if (normal == "/tmp") {
        return StandIn{.first = ".", .rest = {}};
    }
    for (const std::string_view shared : {"/tmp/", "/dev/shm/"}) {
        if (!normal.starts_with(shared)) {
            continue;
        }
        const std::size_t end = std::min(normal.find('/', shared.size()), normal.size());
        const std::string name = normal.substr(shared.size(), end - shared.size());
        const std::string top = normal.substr(0, end);
        const bool is_the_hosts =
            std::ranges::any_of(host_paths, [&](const std::string& kept) { return are_in_line(top, kept); });
        // Every JVM tries to publish its counters there, and does well without.
        const bool is_a_probe = name.starts_with("hsperfdata_");
        if (is_the_hosts || is_a_probe) {
            return std::nullopt;
        }
        const bool is_shared_memory = shared != "/tmp/";
        return StandIn{.first = is_shared_memory ? ".shm." + name : name,
                       .rest = normal.substr(std::min(end + 1, normal.size())),
                       .is_shared_memory = is_shared_memory};
    }
    return std::nullopt;
}

} // namespace usbox
