#include "harness/load/files.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Links can make a small tree endless.
constexpr std::size_t max_files = 100'000;

fs::path last_name(const fs::path& path) {
    const fs::path normal = path.lexically_normal();
    return normal.has_filename() ? normal.filename() : normal.parent_path().filename();
}

} // namespace

void Files::report_missing(const Node& origin, const fs::path& path, int error) {
    // Each hint lists a folder.
    constexpr std::size_t max_hints = 20;
    std::string hint;
    if (error == ENOENT && path.native().find('\\') != std::string::npos) {
        hint = "; separate folders with /";
    } else if (error == ENOENT && ++hints_ <= max_hints) {
        const std::vector<std::string> names = os::list_directory(path.parent_path());
        hint =
            suggestion(path.filename().native(), std::vector<std::string_view>(names.begin(), names.end()));
    }
    reader_.error(origin, fmt::format("cannot use {}: {}{}",
                                      quote(path.lexically_proximate(reader_.folder()).native()),
                                      os::error_text(error), hint));
}

std::optional<struct stat> Files::require(const Node& origin, const std::string& path, int access) {
    struct stat status{};
    if (::stat(path.c_str(), &status) == -1 || (access != F_OK && ::access(path.c_str(), access) == -1)) {
        report_missing(origin, path, errno);
    } else if (!S_ISREG(status.st_mode)) {
        reader_.error(origin, fmt::format("{} is not a regular file", quote(path)));
    } else {
        return status;
    }
    return std::nullopt;
}

void Files::require_input(const Node& origin, const std::string& path) {
    if (const auto status = require(origin, path, R_OK)) {
        bool& is_only_hidden = inputs_.try_emplace({status->st_dev, status->st_ino}, true).first->second;
        is_only_hidden = is_only_hidden && hidden_;
    }
    keep_secret(path);
}

void Files::require_answer(const Node& origin, const std::string& path) {
    if (require(origin, path, R_OK)) {
        offer_answer(path);
    }
}

bool Files::offer_answer(const std::string& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) == -1 || !S_ISREG(status.st_mode)) {
        return false;
    }
    answers_.emplace(status.st_dev, status.st_ino);
    keep_secret(path);
    return true;
}

fs::path Files::require_executable(const Node& origin, const fs::path& path) {
    if (!require(origin, path, F_OK)) {
        return path;
    }
    if (::access(path.c_str(), X_OK) == -1) {
        reader_.error(origin,
                      fmt::format("{} is not executable; chmod +x it, or name its interpreter with run",
                                  quote(path.native())));
    }
    others_.push_back(path);
    // The last name is kept, since a program may act on the name that it is called by.
    return fs::canonical(path.parent_path()) / path.filename();
}

fs::path Files::inner_name(const Node& origin, const fs::path& name) {
    fs::path normal = (name / "").lexically_normal().parent_path();
    if (name.empty() || name.is_absolute() || (!normal.empty() && *normal.begin() == "..")) {
        reader_.error(origin,
                      fmt::format("{} is not a name inside the working folder", quote(name.native())));
        return "misnamed";
    }
    return normal;
}

void Files::add(std::vector<Placement>& files, const Node& origin, const fs::path& name,
                const fs::path& source) {
    if (files.size() >= max_files || std::distance(name.begin(), name.end()) > os::max_depth) {
        reader_.error(origin, fmt::format("more than {} files, or folders more than {} deep", max_files,
                                          os::max_depth));
    } else if (std::error_code missing; fs::is_directory(source, missing)) {
        if (::access(source.c_str(), R_OK | X_OK) == -1) {
            report_missing(origin, source, errno);
        } else if (!name.empty()) {
            files.push_back({.name = name, .kind = Placement::Kind::folder});
        }
        others_.push_back(source);
        std::vector<std::string> children = os::list_directory(source);
        std::ranges::sort(children);
        for (const std::string& child : children) {
            // A repository and an output folder hold copies of the answers.
            if (child != ".git" && child != "usbox-out") {
                add(files, origin, name / child, source / child);
            }
        }
    } else if (const auto status = require(origin, source, R_OK)) {
        files.push_back({.name = name.empty() ? source.filename() : name, .source = source});
        others_.push_back(source);
        const Placed placed{.origin = &origin, .source = source, .hidden = hidden_};
        // A placement for an open test is the one to remember, since only that can leak a hidden input.
        Placed& known = placed_.try_emplace({status->st_dev, status->st_ino}, placed).first->second;
        if (known.hidden) {
            known = placed;
        }
    }
}

void Files::add_matches(std::vector<Placement>& files, const Node& origin, const fs::path& pattern) {
    const std::vector<fs::path> matches = globber_.glob(reader_.folder(), pattern);
    if (matches.empty()) {
        reader_.error(origin, fmt::format("no file matches {}", quote(pattern.native())));
    }
    for (const fs::path& match : matches) {
        const fs::path root = glob_root(pattern);
        add(files, origin, inner_name(origin, root.empty() ? match : match.lexically_relative(root)),
            reader_.folder() / match);
    }
}

void Files::check_distinct(std::vector<Placement>& files, const Node& origin) {
    std::ranges::sort(files, {}, [](const Placement& file) { return std::tie(file.name, file.source); });
    const auto twins = std::ranges::unique(files, [](const Placement& left, const Placement& right) {
        return left.name == right.name && left.source == right.source;
    });
    files.erase(twins.begin(), twins.end());
    for (std::size_t index = 1; index < files.size(); ++index) {
        const Placement& previous = files[index - 1];
        const std::string& name = files[index].name.native();
        const bool is_beneath_a_file =
            previous.kind != Placement::Kind::folder && name.starts_with(previous.name.native() + "/");
        if (name == previous.name || is_beneath_a_file) {
            reader_.error(
                origin, fmt::format("two files would both be {} in the working folder; name them with a map "
                                    "of NAME: PATH",
                                    quote(previous.name.native())));
        }
    }
}

std::vector<Placement> Files::read(const Node* node, Slots slots, const std::optional<Case>& data) {
    std::vector<Placement> files;
    if (node == nullptr) {
        return files;
    }
    const Bindings bindings = bindings_for(reader_.folder(), data);
    const auto add_item = [&](const Node* key, const Node& item) {
        const std::size_t errors = reader_.error_count();
        const Template name = key != nullptr ? reader_.word(*key, slots) : Template();
        const Template written = reader_.word(item, slots);
        const fs::path path =
            data && is_the_case(item, slots) ? data->input : reader_.path(item, slots).fill(bindings);
        const bool depends_on_case = !name.is_fixed() || !written.is_fixed();
        if (depends_on_case != data.has_value() || errors != reader_.error_count()) {
            return;
        }
        if (key != nullptr) {
            add(files, item, inner_name(*key, name.fill(bindings)), path);
        } else if (std::error_code missing; is_glob(written.fill()) && !fs::exists(path, missing)) {
            add_matches(files, item, written.fill(bindings));
        } else {
            add(files, item, last_name(path), path);
        }
    };
    for (const auto& [key, value] : node->members) {
        add_item(key, *value);
    }
    for (const Node* item : reader_.one_or_list(node->is_map() ? nullptr : node)) {
        add_item(nullptr, *item);
    }
    check_distinct(files, *node);
    return files;
}

PathSet Files::finish() {
    for (const auto& [identity, placed] : placed_) {
        const auto name = [&source = placed.source, this] {
            return quote(source.lexically_proximate(reader_.folder()).native());
        };
        const auto input = inputs_.find(identity);
        const bool is_hidden_input = input != inputs_.end() && input->second;
        if (is_hidden_input && !placed.hidden) {
            reader_.error(*placed.origin,
                          name() + " is a hidden test's input, which this test's output could give away");
        } else if (answers_.contains(identity)) {
            reader_.error(*placed.origin,
                          fmt::format("{} holds expected output, which would be in the working folder for "
                                      "the program to read",
                                      name()));
        }
    }
    return std::move(secrets_);
}

} // namespace usbox
