#include "harness/load/files.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/error.hpp"
#include "harness/os/file.hpp"
#include "harness/suite/exit_code.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

// Links can make a small tree endless.
constexpr std::size_t max_files = 100'000;

} // namespace

bool Files::holds_copies(const fs::path& name) {
    return name == ".git" || name == "usbox-out" || name == "__pycache__" || name == ".pytest_cache";
}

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

void Files::withhold(const fs::path& path) {
    std::error_code gone;
    if (offer_answer(path) || !fs::is_directory(path, gone)) {
        return;
    }
    for (fs::recursive_directory_iterator inner(path, gone), end; inner != end; inner.increment(gone)) {
        offer_answer(inner->path());
    }
}

void Files::check_exit_code(const Node& origin, const std::string& path) {
    std::error_code missing;
    if (!fs::is_regular_file(path, missing) || ::access(path.c_str(), R_OK) == -1) {
        return;
    }
    const os::Contents contents = os::Contents::of(path);
    if (!parse_exit_code(contents.bytes())) {
        constexpr std::size_t shown = 40;
        reader_.error(origin,
                      fmt::format("{} must hold one exit code, from 0 to {}, but holds {}",
                                  quote(fs::path(path).lexically_proximate(reader_.folder()).native()),
                                  greatest_exit_code, quote(contents.bytes(), shown)));
    }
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
    if (name.empty() || name.is_absolute() || *name.lexically_normal().begin() == "..") {
        reader_.error(origin,
                      fmt::format("{} is not a name inside the working folder", quote(name.native())));
        return "misnamed";
    }
    return normal;
}

void Files::add(std::vector<Placement>& files, const Node& origin, const fs::path& name,
                const fs::path& source) {
    add_tree(files, origin, name, source, Answers::refuse);
}

void Files::add_case(std::vector<Placement>& files, const Node& origin, const fs::path& name,
                     const Case& data) {
    add_tree(files, origin, name, data.path(), data.folder ? Answers::leave_out : Answers::refuse);
}

void Files::add_tree(std::vector<Placement>& files, const Node& origin, const fs::path& name,
                     const fs::path& source, Answers answers) {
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
            if (!holds_copies(child)) {
                add_tree(files, origin, name / child, source / child, answers);
            }
        }
    } else if (const auto status = require(origin, source, R_OK)) {
        if (answers == Answers::leave_out && answers_.contains({status->st_dev, status->st_ino})) {
            return;
        }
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

PathSet Files::finish() {
    for (const auto& [glob, has_matched] : case_globs_) {
        if (!has_matched) {
            reader_.error(*glob, fmt::format("no file matches {}, for any case", quote(glob->text)));
        }
    }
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
