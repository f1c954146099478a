#include "harness/load/case_matches.hpp"

#include "harness/text/glob.hpp"

#include <algorithm>
#include <unordered_set>

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

std::vector<CaseMatch> match_glob(Reader& reader, const Node& glob) {
    const std::size_t errors = reader.error_count();
    const std::string pattern = reader.word(glob).fill();
    const bool wants_folders = pattern.ends_with('/');
    std::vector<CaseMatch> matches;
    for (const fs::path& path : Globber().glob(reader.folder(), pattern)) {
        CaseMatch match{.origin = &glob, .path = path, .absolute_path = reader.folder() / path};
        std::error_code gone;
        match.is_folder = fs::is_directory(match.absolute_path, gone);
        if (match.is_folder || !wants_folders) {
            matches.push_back(std::move(match));
        }
    }
    if (matches.empty() && errors == reader.error_count()) {
        const bool has_backslash = pattern.find('\\') != std::string::npos;
        reader.error(glob, fmt::format("no {} matches {}{}", wants_folders ? "folder" : "file",
                                       quote(pattern), has_backslash ? "; separate folders with /" : ""));
    }
    const auto folder = std::ranges::find(matches, true, &CaseMatch::is_folder);
    const auto file = std::ranges::find(matches, false, &CaseMatch::is_folder);
    if (folder != matches.end() && file != matches.end()) {
        reader.error(glob,
                     fmt::format("this matches both the folder {} and the file {}; end it with / to match "
                                 "only folders",
                                 quote(folder->path), quote(file->path)));
        return {};
    }
    return matches;
}

std::string own_name(const CaseMatch& match) {
    const fs::path path = match.path;
    return match.is_folder ? path.filename() : path.stem();
}

} // namespace

std::vector<CaseMatch> match_cases(Reader& reader, const Node& globs) {
    const std::vector<const Node*> patterns = reader.one_or_list(&globs);
    if (patterns.empty()) {
        reader.error(globs, "expected a glob such as data/*.in");
    }
    std::vector<CaseMatch> matches;
    for (const Node* glob : patterns) {
        std::ranges::move(match_glob(reader, *glob), std::back_inserter(matches));
    }
    return matches;
}

std::vector<std::string> case_names(Reader& reader, const Node& globs, std::span<const CaseMatch> matches) {
    std::vector<std::string> stems;
    stems.reserve(matches.size());
    for (const CaseMatch& match : matches) {
        stems.push_back(own_name(match));
    }
    if (std::unordered_set<std::string_view>(stems.begin(), stems.end()).size() == stems.size()) {
        return stems;
    }
    // With one glob, the folders before its first wildcard tell no cases apart.
    fs::path root;
    if (reader.one_or_list(&globs).size() == 1) {
        root = glob_root(reader.word(*matches.front().origin).fill());
    }
    for (std::size_t index = 0; index < matches.size(); ++index) {
        const fs::path path = matches[index].path;
        const fs::path inner = root.empty() ? path : path.lexically_relative(root);
        stems[index] = inner.parent_path() / own_name(matches[index]);
    }
    return stems;
}

} // namespace usbox
