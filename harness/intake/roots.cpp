#include "harness/intake/roots.hpp"

#include "harness/os/split.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

using Role = WantedPattern::Role;
using FileList = std::vector<const WorkFile*>;

constexpr std::size_t most_roots = 3;

bool was_handed_in_as_folder(const WorkFiles& work, const std::string& name) {
    const std::string inner = "/" + ascii_lower(name) + "/";
    const auto is_within = [&](const WorkFile& file) {
        return ("/" + ascii_lower(file.path)).find(inner) != std::string::npos;
    };
    const auto is_the_file = [&](const WorkFile& file) {
        return is_spelling_of(name_of_file(file.path), name_of_file(name));
    };
    return std::ranges::any_of(work.all(), is_within) && std::ranges::none_of(work.all(), is_the_file);
}

// The folder from which the pattern would take the file.
std::optional<std::string_view> implied_root(const WorkFile& file, const WantedPattern& pattern,
                                             const ProgramNeeds& needs) {
    const std::string_view path = file.path;
    if (pattern.glob.empty()) {
        if (!could_be_named(file, pattern.text, needs)) {
            return std::nullopt;
        }
        std::string_view folder = folder_of(path);
        const std::string_view wanted = folder_of(pattern.text);
        if (("/" + ascii_lower(folder)).ends_with("/" + ascii_lower(wanted))) {
            folder.remove_suffix(wanted.size());
        }
        return folder;
    }
    if (!glob_matches("**/" + pattern.glob, path)) {
        return std::nullopt;
    }
    std::size_t start = 0;
    while (!glob_matches(pattern.glob, path.substr(start))) {
        start = path.find('/', start) + 1;
    }
    return path.substr(0, start);
}

// Whether `folder`, which lies directly in `parent`, is a package or the top of one.
bool starts_package(const WorkFiles& work, const WorkFile& file, const std::string& parent,
                    const std::string& folder) {
    const Language* language = work.language_of(file.path);
    if (language == nullptr) {
        return false;
    }
    if (language->run_module && file.path == folder + language->index_file) {
        return true;
    }
    if (!language->declared_package) {
        return false;
    }
    std::string package = language->declared_package->capture(work.contents(file).bytes()).value_or("");
    std::ranges::replace(package, '.', '/');
    return folder_of(file.path) == parent + package + "/";
}

// For globs that begin with **, which fit any root: the folder that wraps all that they take, short of a
// package or of a folder that the suite knows.
std::string wrapping_folder(const WorkFiles& work, const ProgramNeeds& needs,
                            std::span<const WantedPattern> patterns) {
    FileList taken;
    for (const WorkFile& file : work.all()) {
        const auto takes_it = [&](const WantedPattern& pattern) {
            return glob_matches(pattern.glob, file.path);
        };

        if (!file.source.empty() && !is_document(file.path) && std::ranges::any_of(patterns, takes_it)) {
            taken.push_back(&file);
        }
    }
    // A package is imported from the folder that holds it, wherever its tests and set-up script lie.
    const auto lies_outside_package = [&](const WorkFile* file) {
        const Language* language = work.language_of(file->path);
        return language != nullptr && language->run_module &&
               (is_auxiliary(file->path) || is_set_aside(file->path));
    };
    if (needs.is_run_by_language() && !std::ranges::all_of(taken, lies_outside_package)) {
        std::erase_if(taken, lies_outside_package);
    }
    const std::string common = common_folder(taken);
    std::string root;
    for (const std::string_view name : os::split(common, '/')) {
        const std::string inner = root + std::string(name) + "/";
        const auto is_in_package = [&](const WorkFile* file) {
            return starts_package(work, *file, root, inner);
        };
        if (needs.knows(name) || std::ranges::any_of(taken, is_in_package)) {
            break;
        }
        root = inner;
    }
    return root;
}

// If the whole tree does not build, the folder of a file called main may.
std::vector<std::string> roots_for_deep_globs(const WorkFiles& work, const ProgramNeeds& needs,
                                              std::span<const WantedPattern> patterns) {
    std::vector<std::string> roots{wrapping_folder(work, needs, patterns)};
    for (const WorkFile& file : work.all()) {
        const Language* language = work.language_of(file.path);
        const std::string_view folder = folder_of(file.path);
        const bool is_main = language != nullptr && language->is_main_name(bare_name(file.path));
        if (is_main && needs.takes_any_names() && roots.size() < most_roots &&
            std::ranges::count(roots, folder) == 0) {
            roots.emplace_back(folder);
        }
    }
    return roots;
}

struct Tally {
    std::string_view root;
    bool has_ruled_file = false;
    std::set<const WantedPattern*> names;
    std::set<const WantedPattern*> globs;
    bool has_work = false;
    int telling_files = 0;
    NamedFiles files;

    void add(const WorkFile& file, const WantedPattern& pattern, const WorkFiles& work,
             const ProgramNeeds& needs) {
        has_ruled_file = has_ruled_file || file.is_ruled;
        if (pattern.role != Role::optional) {
            (pattern.glob.empty() ? names : globs).insert(&pattern);
        }
        const std::string name = bare_name(file.path);
        const Language* language = work.language_of(name);
        const bool is_telling =
            needs.known_spelling(name) || (language != nullptr && language->is_main_name(name));
        telling_files += is_telling ? 1 : 0;
        has_work = has_work || is_telling ||
                   (!is_auxiliary(name) && could_be_work(work.suite(), name) && !work.is_blank(file));
        files.emplace(file.path, &file);
    }

    [[nodiscard]] auto fit() const {
        return std::tuple(has_ruled_file, names.size(), globs.size(), has_work, !is_set_aside(root));
    }
    [[nodiscard]] auto likelihood() const {
        return std::tuple(fit(), -std::ranges::count(root, '/'), telling_files);
    }
};

// Whether the files of `upper` are only strays beside the work in `lower`.
bool is_stray_above(const WorkFiles& work, const Tally& upper, const Tally& lower) {
    if (upper.telling_files > 0 || lower.telling_files == 0 || upper.fit() != lower.fit()) {
        return false;
    }
    const WordSet imports = work.imports(upper.files);
    const auto is_imported = [&](std::string_view name) { return imports.contains(name); };
    const auto has_imported_module = [&](const auto& item) {
        return is_imported(work.module_of(item.first));
    };
    const std::string_view beneath =
        lower.root.starts_with(upper.root) ? lower.root.substr(upper.root.size()) : lower.root;
    return std::ranges::none_of(os::split(beneath, '/'), is_imported) &&
           std::ranges::none_of(lower.files, has_imported_module);
}

} // namespace

std::vector<WantedPattern> patterns_for(const WorkFiles& work, const ProgramNeeds& needs) {
    std::vector<WantedPattern> names;
    std::vector<WantedPattern> globs;
    const auto add = [&](const std::vector<std::string>& texts, Role role) {
        for (const std::string& text : texts) {
            if (is_glob(text)) {
                globs.push_back({.text = text, .glob = text, .role = role});
            } else if (was_handed_in_as_folder(work, text)) {
                globs.push_back({.text = text, .glob = text + "/**", .role = role});
            } else {
                names.push_back({.text = text, .role = role});
            }
        }
    };
    const Wanted& wanted = needs.program().wanted;
    add(wanted.required, Role::required);
    add(wanted.one_of, Role::one_of);
    add(wanted.optional, Role::optional);
    names.insert(names.end(), globs.begin(), globs.end());
    return names;
}

bool could_be_named(const WorkFile& file, std::string_view wanted, const ProgramNeeds& needs) {
    const std::string_view name = name_of_file(file.path);
    // A name that the suite knows stands for itself, and is no misspelling of another.
    const bool is_spelt_so =
        name == name_of_file(wanted) ||
        (is_spelling_of(name, name_of_file(wanted)) && !needs.is_instructors(name) &&
         !needs.is_in_reference(name) &&
         std::ranges::count(all_patterns(needs.program().wanted), name, name_of_file) == 0);
    return is_spelt_so && !file.source.empty();
}

std::vector<std::string> likely_roots(const WorkFiles& work, const ProgramNeeds& needs,
                                      std::span<const WantedPattern> patterns) {
    std::map<std::string_view, Tally> tallies;
    bool has_deep_glob = false;
    for (const WantedPattern& pattern : patterns) {
        const bool is_deep = pattern.glob.starts_with("**");
        has_deep_glob = has_deep_glob || is_deep;
        // An optional file may lie anywhere, and says nothing of where a deep glob starts.
        if (is_deep || (has_deep_glob && pattern.role == Role::optional)) {
            continue;
        }
        for (const WorkFile& file : work.all()) {
            if (const auto root = implied_root(file, pattern, needs); root && !file.is_online_entry) {
                tallies.try_emplace(*root, Tally{.root = *root})
                    .first->second.add(file, pattern, work, needs);
            }
        }
    }
    if (tallies.empty()) {
        return roots_for_deep_globs(work, needs, patterns);
    }
    std::vector<const Tally*> ranked;
    ranked.reserve(tallies.size());
    for (const auto& [root, tally] : tallies) {
        ranked.push_back(&tally);
    }
    std::ranges::sort(ranked, [](const Tally* left, const Tally* right) {
        return std::pair(right->likelihood(), left->root) < std::pair(left->likelihood(), right->root);
    });
    ranked.resize(std::min(ranked.size(), most_roots));
    const auto is_the_work = [&](const Tally* lower) {
        return is_stray_above(work, *ranked.front(), *lower);
    };
    if (const auto lower = std::ranges::find_if(ranked, is_the_work); lower != ranked.end()) {
        std::iter_swap(ranked.begin(), lower);
    }
    std::vector<std::string> roots;
    roots.reserve(ranked.size());
    for (const Tally* tally : ranked) {
        roots.emplace_back(tally->root);
    }
    return roots;
}

std::string common_folder(std::span<const WorkFile* const> files) {
    std::string_view common = files.empty() ? "" : folder_of(files.front()->path);
    for (const WorkFile* file : files) {
        while (!file->path.starts_with(common)) {
            common = folder_of(common.substr(0, common.size() - 1));
        }
    }
    return std::string(common);
}

} // namespace usbox
