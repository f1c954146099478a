#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace usbox::os {

// Where this process stands in the cgroup hierarchies.
class OwnCgroups {
public:
    OwnCgroups();
    // From the text of /proc/self/cgroup and /proc/self/mountinfo.
    OwnCgroups(std::string memberships, std::string mounts)
        : memberships_(std::move(memberships)), mounts_(std::move(mounts)) {}

    // Our folder in the version 1 hierarchy that has `controller`.
    [[nodiscard]] std::optional<std::filesystem::path> version1(std::string_view controller) const;
    [[nodiscard]] std::optional<std::filesystem::path> version2() const { return version1(""); }

private:
    std::string memberships_;
    std::string mounts_;
};

// A cgroup and all above it, on any of which a limit may be set.
std::vector<std::filesystem::path> lineage_of(const std::optional<std::filesystem::path>& own);

} // namespace usbox::os
