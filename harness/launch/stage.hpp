#pragma once

#include "harness/box/host.hpp"
#include "harness/suite/command_line.hpp"

namespace usbox {

// What a run can see of the host, and how its commands are found there. Thread-safe.
class Stage {
public:
    Stage(View view, std::string path, std::vector<Exposure> exposures, std::string identity)
        : view_(std::make_shared<View>(std::move(view))), path_(std::move(path)),
          exposures_(std::move(exposures)), identity_(std::move(identity)) {}

    [[nodiscard]] const std::shared_ptr<const View>& view() const { return view_; }
    [[nodiscard]] const std::string& path() const { return path_; }

    // Changes when a program or library of the system's, or a mounted file, does.
    [[nodiscard]] const std::string& identity() const { return identity_; }

    // Makes `words` ready for exec, with the fixed environment and `variables` laid over it. `files` are
    // in the working folder. Throws, with the remedy, if the program or one of `tools` could not start.
    Command command(std::vector<std::string> words,
                    const std::vector<std::pair<std::string, std::string>>& variables,
                    const std::string& temporary, std::span<const std::string> tools,
                    std::span<const Placement> files) const;
    // The file that `name` stands for in the environment of `command`.
    std::string locate(const std::string& name, const Command& command) const;

private:
    std::shared_ptr<const View> view_;
    std::string path_;
    std::vector<Exposure> exposures_;
    std::string identity_;
    mutable std::mutex mutex_;
    mutable std::map<std::array<std::string, 3>, std::string> located_;
};

struct StageRequest {
    std::vector<std::filesystem::path> mounts;
    std::vector<std::filesystem::path> binaries;
    std::vector<std::filesystem::path> shared_folders; // Folders of the harness's own.

    bool operator<(const StageRequest& other) const {
        return std::tie(mounts, binaries, shared_folders) <
               std::tie(other.mounts, other.binaries, other.shared_folders);
    }
};

// Gives equal requests the same stage, which spares a box from being furnished again. Thread-safe.
class Stages {
public:
    Stages(Host& host, ViewBuilder views) : host_(host), builder_(std::move(views)) {}

    std::shared_ptr<const Stage> get(const StageRequest& request);

private:
    Host& host_;
    std::mutex mutex_;
    ViewBuilder builder_;
    std::map<std::vector<std::filesystem::path>, std::string> identities_; // By mounts.
    std::map<StageRequest, std::shared_ptr<const Stage>> stages_;
};

} // namespace usbox
