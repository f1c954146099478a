#include "harness/model/placement.hpp"

#include <map>

namespace usbox {

std::vector<Placement> overlay(std::vector<Placement> base, const std::vector<Placement>& top) {
    using Kind = Placement::Kind;
    std::map<std::filesystem::path, Kind> taken;
    for (const Placement& file : top) {
        taken[file.name] = file.kind;
        for (auto folder = file.name.parent_path(); !folder.empty(); folder = folder.parent_path()) {
            taken.emplace(folder, Kind::folder);
        }
    }
    std::erase_if(base, [&](const Placement& file) {
        for (auto name = file.name; !name.empty(); name = name.parent_path()) {
            if (const auto found = taken.find(name); found != taken.end()) {
                return name == file.name || found->second != Kind::folder;
            }
        }
        return false;
    });
    base.insert(base.end(), top.begin(), top.end());
    return base;
}

} // namespace usbox
