#pragma once

#include <map>
#include <string>
#include <vector>

namespace usbox {

// Absolute paths, by their folders. A suite's many cases lie in a few, so each takes little memory.
class PathSet {
public:
    PathSet() = default;
    PathSet(std::initializer_list<std::string_view> paths) {
        for (const std::string_view path : paths) {
            add(path);
        }
    }

    void add(std::string_view path) {
        const std::size_t name = path.rfind('/') + 1;
        const auto known = folders_.find(path.substr(0, name));
        (known != folders_.end() ? known->second : folders_[std::string(path.substr(0, name))])
            .emplace_back(path.substr(name));
    }
    void add(const PathSet& others) {
        for (const auto& [folder, names] : others.folders_) {
            std::vector<std::string>& own = folders_[folder];
            own.insert(own.end(), names.begin(), names.end());
        }
    }

    // Each folder ends in a slash, and has the last names of its paths.
    [[nodiscard]] const auto& folders() const { return folders_; }

private:
    std::map<std::string, std::vector<std::string>, std::less<>> folders_;
};

} // namespace usbox
