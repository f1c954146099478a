#include "harness/text/glob.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/split.hpp"
#include "harness/text/digits.hpp"

#include <algorithm>

#include <fnmatch.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::string_view take_number(std::string_view& text) {
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return digits;
}

// Each of `folders` is relative to `base`.
void add_folders_beneath(const fs::path& base, std::vector<fs::path>& folders) {
    for (std::size_t next = 0; next < folders.size(); ++next) {
        for (const std::string& name : os::list_directory(base / folders[next])) {
            const fs::path child = folders[next] / name;
            std::error_code gone;
            if (!name.starts_with('.') && fs::is_directory(fs::symlink_status(base / child, gone))) {
                folders.push_back(child);
            }
        }
    }
    std::ranges::sort(folders);
    folders.erase(std::ranges::unique(folders).begin(), folders.end());
}

// A ** at the end of a pattern stands for every file beneath, as **/* does.
std::string with_last_name(std::string_view pattern) {
    return std::string(pattern) + (pattern.ends_with("**") ? "/*" : "");
}

} // namespace

bool name_matches(std::string_view pattern, std::string_view name, GlobOptions options) {
    int flags = 0;
    flags |= options.ignore_case ? FNM_CASEFOLD : 0;
    flags |= options.skip_dot_files ? FNM_PERIOD : 0;
    flags |= options.stop_at_slash ? FNM_PATHNAME : 0;
    flags |= options.include_beneath ? FNM_LEADING_DIR : 0;
    return ::fnmatch(std::string(pattern).c_str(), std::string(name).c_str(), flags) == 0;
}

std::vector<fs::path> Globber::descend(const fs::path& base, const std::vector<fs::path>& folders,
                                       const fs::path& part) {
    const std::string start = part.native().substr(0, part.native().find_first_of("*?[\\"));
    std::vector<fs::path> found;
    for (const fs::path& folder : folders) {
        // A file that has the very name wins, so that a name may have brackets in it.
        if (std::error_code missing; fs::exists(base / folder / part, missing)) {
            found.push_back(folder / part);
            continue;
        }
        if (!is_glob(part.native())) {
            continue;
        }
        const auto [listing, is_new] = listings_.try_emplace(base / folder);
        std::vector<std::string>& names = listing->second;
        if (is_new) {
            names = os::list_directory(base / folder);
            std::ranges::sort(names);
        }
        for (auto name = std::ranges::lower_bound(names, start);
             name != names.end() && name->starts_with(start); ++name) {
            if (name_matches(part.native(), *name, {.skip_dot_files = true})) {
                found.push_back(folder / *name);
            }
        }
    }
    return found;
}

bool is_glob(std::string_view pattern) {
    return pattern.find_first_of("*?[") != std::string_view::npos;
}

std::vector<fs::path> Globber::glob(const fs::path& base, const fs::path& pattern) {
    std::vector<fs::path> found(1);
    for (const fs::path& part : pattern.filename() == "**" ? pattern / "*" : pattern) {
        if (part == "**") {
            add_folders_beneath(base, found);
        } else if (!part.empty()) {
            found = descend(base, found, part);
        }
    }
    std::ranges::sort(found, natural_less, &fs::path::native);
    return found;
}

bool glob_matches(std::string_view pattern, std::string_view path) {
    const std::vector<std::string_view> names = os::split(path, '/');
    // matched[n]: whether the parts of the pattern so far match exactly the first n names.
    std::vector<bool> matched(names.size() + 1);
    matched[0] = true;
    const std::string whole = with_last_name(pattern);
    for (const std::string_view part : os::split(whole, '/')) {
        const bool is_any_depth = part == "**";
        std::vector<bool> next(matched.size());
        next[0] = matched[0] && is_any_depth;
        for (std::size_t count = 1; count < matched.size(); ++count) {
            const std::string_view name = names[count - 1];
            if (is_any_depth) {
                next[count] = matched[count] || (next[count - 1] && !name.starts_with('.'));
            } else if (matched[count - 1]) {
                next[count] = name_matches(part, name, {.ignore_case = true, .skip_dot_files = true});
            }
        }
        matched = std::move(next);
    }
    return matched.back();
}

bool names_case(const std::string& pattern, const std::string& name) {
    return pattern == name || name_matches(pattern, name);
}

bool matches_within(const std::string& pattern, const std::string& path) {
    return name_matches(pattern, path, {.stop_at_slash = true, .include_beneath = true});
}

fs::path glob_root(const fs::path& pattern) {
    fs::path root;
    for (const fs::path& part : pattern.parent_path()) {
        if (is_glob(part.native())) {
            break;
        }
        root /= part;
    }
    return root;
}

bool natural_less(std::string_view left, std::string_view right) {
    std::string_view rest_left = left;
    std::string_view rest_right = right;
    while (!rest_left.empty() && !rest_right.empty()) {
        if (is_digit(rest_left.front()) && is_digit(rest_right.front())) {
            const std::string_view first = take_number(rest_left);
            const std::string_view second = take_number(rest_right);
            if (first != second) {
                return std::pair(first.size(), first) < std::pair(second.size(), second);
            }
        } else if (rest_left.front() != rest_right.front()) {
            return rest_left < rest_right;
        } else {
            rest_left.remove_prefix(1);
            rest_right.remove_prefix(1);
        }
    }
    if (rest_left.empty() && rest_right.empty()) {
        return left < right; // They differ at most in leading zeros.
    }
    return rest_left.empty();
}

} // namespace usbox
