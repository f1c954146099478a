#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

bool is_glob(std::string_view pattern);

struct GlobOptions {
    bool ignore_case = false;     // Of ASCII letters.
    bool skip_dot_files = false;  // A leading dot is matched only by a dot.
    bool stop_at_slash = false;   // No wildcard matches a /.
    bool include_beneath = false; // A pattern that matches a folder matches all that is in it too.
};

// Whether *, ?, [ ] and \ in `pattern` match the whole of `name`. Every other match here is built on this
// one.
bool name_matches(std::string_view pattern, std::string_view name, GlobOptions options = {});

// Lists each folder only once, however many globs look into it.
class Globber {
public:
    // What `pattern` matches beneath `base`, in natural order. *, ? and [ ] stay within a name and skip
    // dot files; ** stands for any number of folders, and follows no link. Each result is written as the
    // pattern is: relative to `base`, unless it is absolute.
    std::vector<std::filesystem::path> glob(const std::filesystem::path& base,
                                            const std::filesystem::path& pattern);

private:
    std::vector<std::filesystem::path> descend(const std::filesystem::path& base,
                                               const std::vector<std::filesystem::path>& folders,
                                               const std::filesystem::path& part);

    std::map<std::string, std::vector<std::string>> listings_;
};

// Whether a glob matches a path that need not exist, by Globber's rules but in any letter case.
bool glob_matches(std::string_view pattern, std::string_view path);

// Whether a glob matches a name, or is that name: pytest writes parameters in brackets.
bool names_case(const std::string& pattern, const std::string& name);

// Whether a glob matches a path or one of its folders. * stays within a name.
bool matches_within(const std::string& pattern, const std::string& path);

// The folders of `pattern` before its first wildcard.
std::filesystem::path glob_root(const std::filesystem::path& pattern);

// Runs of digits compare as numbers, so 2 comes before 10.
bool natural_less(std::string_view left, std::string_view right);

} // namespace usbox
