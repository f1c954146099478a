#include "harness/launch/stage.hpp"

#include "harness/digest/digest.hpp"
#include "harness/launch/locator.hpp"
#include "harness/launch/system_folders.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/split.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string_view value_of(const Command& command, std::string_view assignment) {
    for (const std::string_view variable : command.environment) {
        if (variable.starts_with(assignment)) {
            return variable.substr(assignment.size());
        }
    }
    return {};
}

std::string search_path(std::span<const fs::path> mounts) {
    std::string path;
    for (const fs::path& mount : mounts) {
        const fs::path folder = (mount / "").parent_path();
        std::error_code missing;
        if (const fs::path bin = folder.filename() == "bin" ? folder : folder / "bin";
            fs::is_directory(bin, missing)) {
            if (bin.native().find(':') != std::string::npos) {
                throw std::runtime_error(fmt::format(
                    "the mount {} cannot go on the PATH, since a colon ends a folder there; rename it, or "
                    "mount a link to it",
                    mount.native()));
            }
            path += bin.native() + ":";
        }
    }
    return path + "/usr/local/bin:/usr/bin:/bin";
}

// pip, npm and their like keep each package as an entry of a folder such as lib/python3.11/dist-packages, so
// installing, upgrading or removing one changes that folder.
void add_package_folders(Digest& digest) {
    for (const char* parent : {"/usr/local/lib", "/usr/local/lib64", "/usr/lib", "/usr/lib64"}) {
        std::vector<std::string> names = os::list_directory(parent);
        std::ranges::sort(names);
        for (const std::string& name : names) {
            const fs::path folder = fs::path(parent) / name;
            if (name.starts_with("python") || name.starts_with("pypy")) {
                digest.add_identity(folder / "dist-packages").add_identity(folder / "site-packages");
            } else if (name == "R") {
                digest.add_identity(folder / "site-library");
            } else if (name == "node_modules") {
                digest.add_identity(folder);
            }
        }
    }
}

std::string identity_of(const View& view, std::string_view path, std::span<const fs::path> mounts) {
    Digest digest;
    // Installing or upgrading a compiler, a header or a library changes one of these.
    for (const std::string_view folder : os::split(path, ':')) {
        digest.add_identity(folder);
    }
    for (const char* file : {"/etc/ld.so.cache", "/etc/alternatives", "/usr/include", "/usr/local/include",
                             "/var/lib/dpkg/status"}) {
        digest.add_identity(file);
    }
    add_package_folders(digest);
    for (const fs::path& mount : mounts) {
        const fs::path real = fs::canonical(mount);
        if (is_a_system_folder(real)) {
            continue;
        }
        const std::string top = real / "";
        for (const protocol::Grant& grant : view.grants()) {
            if (grant.kind != protocol::Grant::Kind::tree) {
                continue;
            }
            if ((grant.path + "/").starts_with(top)) {
                digest.add_tree_identity(grant.path);
            } else if (top.starts_with(grant.path + "/")) {
                digest.add_tree_identity(real);
            }
        }
    }
    return digest.finish();
}

} // namespace

Command Stage::command(std::vector<std::string> words,
                       const std::vector<std::pair<std::string, std::string>>& variables,
                       const std::string& temporary, std::span<const std::string> tools,
                       std::span<const Placement> files) const {
    Command command{.arguments = std::move(words),
                    .environment = {"PATH=" + path_, "HOME=" + temporary, "TMPDIR=" + temporary,
                                    "LANG=C.UTF-8", "TZ=UTC",
                                    // Git will not start if the host's settings are there but hidden.
                                    "GIT_CONFIG_NOSYSTEM=1"}};
    for (const auto& [name, value] : variables) {
        const std::string assignment = name + "=";
        std::erase_if(command.environment,
                      [&](const std::string& variable) { return variable.starts_with(assignment); });
        command.environment.push_back(assignment + value);
    }
    for (const std::string& tool : tools) {
        locate(tool, command);
    }

    std::string& name = command.arguments.at(0);
    if (name.empty()) {
        throw std::runtime_error("the command's first word is empty");
    }
    if (name.starts_with('/') || name.find('/') == std::string::npos) {
        command.program = locate(name, command);
        // A runtime may look for its library beside the path that it was called by.
        if (name.starts_with('/')) {
            name = command.program;
        }
        return command;
    }
    command.program = name;
    const auto placed = std::ranges::find(files, fs::path(name).lexically_normal(), &Placement::name);
    if (placed != files.end() && placed->kind != Placement::Kind::folder) {
        const std::string_view libraries = value_of(command, "LD_LIBRARY_PATH=");
        const std::scoped_lock lock(mutex_);
        if (const std::array<std::string, 3> key{name, placed->source, std::string(libraries)};
            !located_.contains(key)) {
            Locator(*view_, value_of(command, "PATH="), libraries).check_copy(name, placed->source);
            located_[key] = name;
        }
    }
    return command;
}

std::string Stage::locate(const std::string& name, const Command& command) const {
    const std::array key{name, std::string(value_of(command, "PATH=")),
                         std::string(value_of(command, "LD_LIBRARY_PATH="))};
    const std::scoped_lock lock(mutex_);
    if (const auto known = located_.find(key); known != located_.end()) {
        return known->second;
    }
    Locator locator(*view_, key[1], key[2]);
    std::string program = name;
    if (!name.starts_with('/')) {
        program = locator.find(name);
        if (program.empty()) {
            program = "./" + name;
        }
    } else if (const auto exposed = std::ranges::find(exposures_, fs::path(name), &Exposure::original);
               exposed != exposures_.end()) {
        locator.check(exposed->path, name);
        program = exposed->path;
    } else if (std::error_code missing; fs::exists(name, missing)) {
        locator.check(name, name);
    }
    located_[key] = program;
    return program;
}

std::shared_ptr<const Stage> Stages::get(const StageRequest& request) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = stages_.find(request); known != stages_.end()) {
        return known->second;
    }
    // A shared folder lasts only as long as its submission.
    std::erase_if(stages_, [](const auto& item) {
        return !item.first.shared_folders.empty() && item.second.use_count() == 1;
    });
    for (const fs::path& mount : request.mounts) {
        host_.check_readable(mount);
    }
    std::vector<Exposure> exposures;
    exposures.reserve(request.binaries.size());
    for (const fs::path& binary : request.binaries) {
        exposures.push_back(host_.expose(binary));
    }
    for (const fs::path& shared_folder : request.shared_folders) {
        exposures.push_back({.original = shared_folder, .path = shared_folder, .source = shared_folder});
    }
    View view = builder_.build(request.mounts, exposures);
    std::string path = search_path(request.mounts);
    std::string& identity = identities_[request.mounts];
    if (identity.empty()) {
        identity = identity_of(view, path, request.mounts);
    }
    auto stage = std::make_shared<const Stage>(std::move(view), std::move(path), exposures, identity);
    stages_[request] = stage;
    return stage;
}

} // namespace usbox
