#include "harness/os/own_cgroup.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"

#include <algorithm>

#include <unistd.h>

namespace usbox::os {
namespace {

bool lists(std::string_view list, std::string_view item) {
    return list == item || std::ranges::count(split(list, ','), item) > 0;
}

// Lines are ID:CONTROLLERS:PATH, and version 2 has no controllers.
std::optional<std::filesystem::path> membership(std::string_view table, std::string_view controller) {
    for (std::string_view line : split(table, '\n')) {
        take_field(line, ':');
        if (lists(take_field(line, ':'), controller)) {
            return line;
        }
    }
    return std::nullopt;
}

} // namespace

OwnCgroups::OwnCgroups()
    : OwnCgroups(try_read("/proc/self/cgroup").value_or(""), try_read("/proc/self/mountinfo").value_or("")) {}

std::optional<std::filesystem::path> OwnCgroups::version1(std::string_view controller) const {
    const auto own = membership(memberships_, controller);
    if (!own) {
        return std::nullopt;
    }
    // Lines are ID PARENT DEVICE ROOT MOUNTPOINT ... - TYPE SOURCE OPTIONS.
    for (const std::string_view line : split(mounts_, '\n')) {
        const auto fields = split(line, ' ');
        if (fields.size() < 10) {
            continue;
        }
        const std::string_view type = fields[fields.size() - 3];
        if (controller.empty() ? type != "cgroup2" : type != "cgroup" || !lists(fields.back(), controller)) {
            continue;
        }
        const std::filesystem::path beneath = own->lexically_relative(fields[3]);
        if (!beneath.empty() && *beneath.begin() != "..") {
            return beneath == "." ? fields[4] : fields[4] / beneath;
        }
    }
    return std::nullopt;
}

std::vector<std::filesystem::path> lineage_of(const std::optional<std::filesystem::path>& own) {
    std::vector<std::filesystem::path> folders;
    for (auto folder = own.value_or("/");
         folder != "/" && ::access((folder / "cgroup.procs").c_str(), F_OK) == 0;
         folder = folder.parent_path()) {
        folders.push_back(folder);
    }
    return folders;
}

} // namespace usbox::os
