#pragma once

// Without a private root, /tmp and /dev/shm are the host's, and no program may use them. The box's own
// temporary folder stands in for both.

#include <algorithm>
#include <filesystem>
#include <optional>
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

// Nothing if the absolute `path` means what it says: it lies elsewhere, or on the way to the box's `folder`.
inline std::optional<StandIn> stand_in_for(const std::filesystem::path& path, std::string_view folder) {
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
        const bool leads_to_the_box = folder.starts_with(normal.substr(0, end) + "/");
        // Every JVM tries to publish its counters there, and does well without.
        const bool is_a_probe = name.starts_with("hsperfdata_");
        if (leads_to_the_box || is_a_probe) {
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
