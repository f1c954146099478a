#pragma once

#include "harness/box/protocol.hpp"
#include "harness/model/path_set.hpp"

#include <filesystem>
#include <map>
#include <set>
#include <span>

namespace usbox {

// A host file that a program may read.
struct Exposure {
    std::filesystem::path original;
    std::filesystem::path path;   // Where the program finds it.
    std::filesystem::path source; // Where its bytes are taken from: the original, or a copy.
};

// The part of the host that a program can read.
class View {
public:
    // Whether `path` can be read, through whatever links lead to it.
    [[nodiscard]] bool shows(const std::filesystem::path& path) const;
    [[nodiscard]] std::vector<protocol::Grant> grants() const;
    [[nodiscard]] bool is_empty() const { return grants_.empty(); }

private:
    friend class ViewBuilder;

    void add(protocol::Grant grant);
    // Adds the links on the way to `path`, and returns where they lead.
    std::string add_links(const std::filesystem::path& path);
    [[nodiscard]] bool covers(const std::string& real_path) const;

    std::map<std::string, protocol::Grant> grants_;
};

// Neither mounts nor Landlock can take something out of a folder that they grant. So a folder with a
// secret beneath it is not granted: its other entries are, one by one.
class ViewBuilder {
public:
    // `secrets` are files and folders that no view shows; home folders join them. `project` is shown
    // only through a mount, even if it lies in a system folder.
    explicit ViewBuilder(const PathSet& secrets = {}, const std::filesystem::path& project = {});

    // The system folders, `mounts` and `files`. Throws if one of those can never be shown.
    View build(std::span<const std::filesystem::path> mounts = {}, std::span<const Exposure> files = {});

private:
    void grant_toolchain_files();
    void hide(const std::string& folder, std::span<const std::string> names);
    void recall_secrets_around(const std::string& path);
    void hide_hazards(const std::string& folder);
    void grant(View& view, const std::string& path) const;

    std::set<std::string> hidden_; // Real paths.
    std::set<std::string> searched_;
    // Secrets by their real folders, which join `hidden_` only when something near them is to be shown.
    std::vector<std::pair<std::string, std::vector<std::string>>> remote_;
    View system_;
};

} // namespace usbox
