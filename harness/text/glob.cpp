#include "harness/text/glob.hpp"

#include "harness/os/directory.hpp"
#include "harness/os/split.hpp"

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

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

void add_folders_beneath(const fs::path& base, std::vector<fs::path>& folders) {
    for (std::size_t next = 0; next < folders.size(); ++next) {
        for (const std::string& name : os::list_directory(base / folders[next])) {
            std::error_code gone;
            if (!name.starts_with('.') &&
                fs::is_directory(fs::symlink_status(base / folders[next] / name, gone))) {
                folders.push_back(folders[next] / name);
            }
        }
    }
    std::ranges::sort(folders);
    folders.erase(std::ranges::unique(folders).begin(), folders.end());
}

} // namespace

std::vector<fs::path> Globber::descend(const fs::path& base, const std::vector<fs::path>& folders,
                                       const fs::path& part) {
    const std::string start = part.native().substr(0, part.native().find_first_of("*?[\\"));
    std::vector<fs::path> found;
    for (const fs::path& folder : folders) {
        if (std::error_code missing; fs::exists(base / folder / part, missing)) {
            found.push_back(folder / part);
        } else if (is_glob(part.native())) {
            const auto [listing, is_new] = listings_.try_emplace(base / folder);
            std::vector<std::string>& names = listing->second;
            if (is_new) {
                std::ranges::sort(names = os::list_directory(base / folder));
            }
            for (auto name = std::ranges::lower_bound(names, start);
                 name != names.end() && name->starts_with(start); ++name) {
                if (::fnmatch(part.c_str(), name->c_str(), FNM_PERIOD) == 0) {
                    found.push_back(folder / *name);
                }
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
    // Whether the parts so far can take exactly that many names.
    std::vector<bool> takes(names.size() + 1);
    takes[0] = true;
    const std::string whole = std::string(pattern) + (pattern.ends_with("**") ? "/*" : "");
    for (const std::string_view part : os::split(whole, '/')) {
        std::vector<bool> next(takes.size());
        next[0] = takes[0] && part == "**";
        for (std::size_t count = 1; count < takes.size(); ++count) {
            const std::string name(names[count - 1]);
            next[count] = part == "**"
                              ? takes[count] || (next[count - 1] && !name.starts_with('.'))
                              : takes[count - 1] && ::fnmatch(std::string(part).c_str(), name.c_str(),
                                                              FNM_PERIOD | FNM_CASEFOLD) == 0;
        }
        takes = std::move(next);
    }
    return takes.back();
}

bool names_case(const std::string& pattern, const std::string& name) {
    return pattern == name || ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

bool matches_within(const std::string& pattern, const std::string& path) {
    return ::fnmatch(pattern.c_str(), path.c_str(), FNM_PATHNAME | FNM_LEADING_DIR) == 0;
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
    return rest_left.empty() && rest_right.empty() ? left < right : rest_left.empty();
}

} // namespace usbox
