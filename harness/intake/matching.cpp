#include "harness/intake/matching.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fnmatch.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;
using Items = std::vector<const Item*>;

constexpr auto built_extensions = name_list(".o", ".obj", ".a", ".so", ".dll", ".dylib", ".exe", ".out",
                                            ".class", ".pyc", ".gch", ".pch", ".d");
constexpr auto makefile_names = name_list("makefile", "gnumakefile");

bool same_contents(const Item& left, const Item& right) {
    return os::Contents::of(left.source).bytes() == os::Contents::of(right.source).bytes();
}

// The folders of the package that a Java file declares, such as "calc/text/".
std::string package_folders(const Item& item) {
    static const Pattern package(R"(^\s*package\s+([\w.]+)\s*;)");
    std::string folders = extension_of(item.path) == ".java"
                              ? package.capture(os::Contents::of(item.source).bytes()).value_or("")
                              : "";
    std::ranges::replace(folders, '.', '/');
    return folders.empty() ? folders : folders + "/";
}

// Finds one program's files.
class Matcher {
public:
    Matcher(const Suite& suite, std::size_t program, Parcel& parcel, std::set<const Item*>& accounted)
        : program_(suite.programs[program]), reference_(suite.reference.programs[program].files),
          parcel_(parcel), accounted_(accounted) {
        for (const std::string& pattern : all_patterns(program_.wanted)) {
            known_names_.insert(std::string(name_of_file(pattern)));
        }
        for (const std::vector<Placement>* list : {&reference_, &program_.files, &program_.sources}) {
            std::ranges::transform(*list, std::inserter(known_names_, known_names_.end()),
                                   [](const Placement& file) { return file.name.filename().native(); });
        }
        for (const Item& item : parcel.items) {
            if (is_instructors(item)) {
                accounted_.insert(&item);
            }
        }
    }

    // Returns the wanted names that it could not find.
    std::vector<std::string> take_all() {
        const Wanted& wanted = program_.wanted;
        std::vector<std::string> missing;
        // Names come first, since they show best which folder the globs are for.
        for (const bool globs : {false, true}) {
            for (const std::string& pattern : wanted.required) {
                if (is_many(pattern) == globs && !take(pattern)) {
                    missing.push_back(pattern);
                }
            }
        }
        take_one_of(missing);
        std::ranges::for_each(wanted.optional, [&](const std::string& pattern) { take(pattern); });
        return missing;
    }

    // A download with one file for each student names it after the student.
    bool take_sole_file(const std::string& wanted) {
        if (parcel_.items.size() != 1) {
            return false;
        }
        const Item& item = parcel_.items.front();
        if (!files.empty() || visible_line(stem_of(item.path)) != parcel_.submission.origin.id ||
            is_many(wanted) || extension_of(item.path) != extension_of(wanted)) {
            return false;
        }
        place(item, wanted);
        return true;
    }

    std::map<std::string, const Item*> files;
    bool in_doubt = false;

private:
    [[nodiscard]] bool is_folder(const std::string& pattern) const {
        const std::string inner = "/" + ascii_lower(pattern) + "/";
        return std::ranges::any_of(parcel_.items,
                                   [&](const Item& item) {
                                       return ("/" + ascii_lower(item.path)).find(inner) != std::string::npos;
                                   }) &&
               std::ranges::none_of(parcel_.items, [&](const Item& item) {
                   return is_spelling_of(name_of_file(item.path), name_of_file(pattern));
               });
    }

    [[nodiscard]] bool is_many(const std::string& pattern) const {
        return is_glob(pattern) || is_folder(pattern);
    }

    [[nodiscard]] bool is_instructors(const Item& item) const {
        const std::string name = ascii_lower(name_of_file(item.path));
        return std::ranges::any_of(program_.files, [&](const Placement& file) {
            const std::string own = ascii_lower(file.name.filename().native());
            // make prefers a GNUmakefile or a makefile to a Makefile.
            return own == name || (std::ranges::count(makefile_names, own) > 0 &&
                                   std::ranges::count(makefile_names, name) > 0);
        });
    }

    // With one of these in place, make might take the program for built.
    [[nodiscard]] bool is_prebuilt(const Item& item, std::string_view pattern) const {
        const std::string extension = extension_of(item.path);
        if (!extension.empty() && extension == extension_of(pattern)) {
            return false;
        }
        const os::Contents contents = os::Contents::of(item.source);
        const bool is_target =
            extension.empty() && (program_.build || !program_.run) && contents.bytes().starts_with("#!") &&
            std::ranges::count(reference_, name_of_file(item.path),
                               [](const Placement& file) { return file.name.filename().native(); }) == 0;
        return std::ranges::count(built_extensions, extension) > 0 || is_target ||
               contents.bytes().starts_with("\177ELF") || contents.bytes().starts_with("\xcf\xfa\xed\xfe") ||
               (extension.empty() && name_of_file(item.path) == run_target());
    }

    [[nodiscard]] std::string run_target() const {
        return program_.run && !program_.run->words.empty()
                   ? std::string(name_of_file(program_.run->words.front().fill()))
                   : "main";
    }

    bool take(const std::string& pattern) {
        if (is_glob(pattern)) {
            return take_glob(pattern);
        }
        return is_folder(pattern) ? take_glob(pattern + "/**") : take_name(pattern);
    }

    void take_one_of(std::vector<std::string>& missing) {
        const std::vector<std::string>& choices = program_.wanted.one_of;
        std::vector<std::string> found;
        std::ranges::copy_if(choices, std::back_inserter(found),
                             [&](const std::string& pattern) { return take(pattern); });
        if (found.size() > 1) {
            doubt(fmt::format("it has both {} and {}, and only one is wanted", found[0], found[1]));
        } else if (found.empty() && !choices.empty() &&
                   !std::ranges::any_of(choices,
                                        [&](const std::string& name) { return take_sole_file(name); })) {
            missing.push_back(fmt::format("{}", fmt::join(choices, " or ")));
        }
    }

    void doubt(const std::string& text) {
        parcel_.review(text);
        in_doubt = true;
    }

    void place(const Item& item, const std::string& name) {
        accounted_.insert(&item);
        const auto [place, is_new] = files.emplace(name, &item);
        if (!is_new && !same_contents(*place->second, item)) {
            doubt(fmt::format("both {} and {} could be {}", quote(place->second->path), quote(item.path),
                              name));
        } else if (is_new && item.path != name) {
            parcel_.note(item.path == root_.value_or("") + name
                             ? fmt::format("unwrapped the folder {}", *root_)
                             : fmt::format("took {} as {}", item.path, name));
        }
    }

    bool take_name(const std::string& wanted) {
        const std::string_view name = name_of_file(wanted);
        Items candidates;
        for (const Item& item : parcel_.items) {
            const std::string found(name_of_file(item.path));
            if (found == name || (!known_names_.contains(found) && is_spelling_of(found, name))) {
                candidates.push_back(&item);
            }
        }
        // Where it was asked for, a file wins over its namesakes in other folders of the same upload.
        const std::string folder =
            ascii_lower(root_.value_or(common_folder(candidates))) + ascii_lower(folder_of(wanted));
        const auto in_place = [&](const Item* item) {
            const std::string found = "/" + ascii_lower(folder_of(item->path));
            return found == "/" + folder ||
                   (wanted.size() > name.size() && found.ends_with("/" + ascii_lower(folder_of(wanted))));
        };
        if (const auto first = std::ranges::find_if(candidates, in_place); first != candidates.end()) {
            std::erase_if(candidates, [&, origin = (*first)->origin](const Item* item) {
                const bool aside = !in_place(item) && item->origin == origin;
                if (aside && !is_named_otherwise(*item, wanted)) {
                    parcel_.note("did not use " + item->path);
                }
                return aside;
            });
        }
        if (const auto exact = std::ranges::find(candidates, name,
                                                 [](const Item* item) { return name_of_file(item->path); });
            exact != candidates.end()) {
            std::iter_swap(candidates.begin(), exact);
        }
        if (!candidates.empty() && !root_) {
            const std::string_view found = folder_of(candidates.front()->path);
            const bool has_folders = ascii_lower(found).ends_with(ascii_lower(folder_of(wanted)));
            root_ = found.substr(0, found.size() - (has_folders ? folder_of(wanted).size() : 0));
        }
        std::ranges::for_each(candidates, [&](const Item* item) { place(*item, wanted); });
        return !candidates.empty();
    }

    [[nodiscard]] bool is_named_otherwise(const Item& item, const std::string& wanted) const {
        return std::ranges::any_of(all_patterns(program_.wanted), [&](const std::string& other) {
            return other != wanted && item.path.ends_with(other);
        });
    }

    static std::string common_folder(const Items& items) {
        std::string_view common = items.empty() ? "" : folder_of(items.front()->path);
        for (const Item* item : items) {
            while (!item->path.starts_with(common)) {
                common = folder_of(common.substr(0, common.size() - 1));
            }
        }
        return std::string(common);
    }

    // The folder that wraps all that the program's globs could take, short of a package or of a folder that
    // the suite itself names.
    [[nodiscard]] std::string find_root() const {
        const std::vector<std::string> patterns = all_patterns(program_.wanted);
        Items relevant;
        for (const Item& item : parcel_.items) {
            const std::string name(name_of_file(item.path));
            if (std::ranges::any_of(patterns, [&](const std::string& pattern) {
                    return is_folder(pattern) || ::fnmatch(std::string(name_of_file(pattern)).c_str(),
                                                           name.c_str(), FNM_CASEFOLD | FNM_PERIOD) == 0;
                })) {
                relevant.push_back(&item);
            }
        }
        std::set<std::string> kept;
        for (const std::string& pattern : patterns) {
            kept.insert(ascii_lower(pattern.substr(0, pattern.find('/'))));
        }
        for (const Placement& file : reference_) {
            kept.insert(ascii_lower(file.name.begin()->native()));
        }
        const bool reaches_deep = std::ranges::any_of(
            patterns, [](const std::string& pattern) { return pattern.starts_with("**"); });
        std::string root;
        const std::string common = common_folder(relevant);
        for (const std::string_view folder : os::split(common, '/')) {
            const std::string inner = root + std::string(folder) + "/";
            const auto belongs = [&](const Item* item) {
                return item->path == inner + "__init__.py" ||
                       folder_of(item->path) == root + package_folders(*item);
            };
            if (kept.contains(ascii_lower(folder)) ||
                (reaches_deep && std::ranges::any_of(relevant, belongs))) {
                break;
            }
            root = inner;
        }
        return root;
    }

    // The name that a file which a glob takes was meant to have.
    [[nodiscard]] std::string restored(const std::string& path, std::string_view pattern) const {
        std::string name(name_of_file(path));
        if (known_names_.contains(name)) {
            return path;
        }
        const auto known = std::ranges::find_if(
            known_names_, [&](const std::string& other) { return is_spelling_of(name, other); });
        const auto bare = without_suffix(name);
        const auto is_bare = [&](const Item& item) {
            return item.path == *root_ + std::string(folder_of(path)) + *bare;
        };
        if (known != known_names_.end()) {
            name = *known;
        } else if (bare && (extension_of(name) == ".java" || std::ranges::any_of(parcel_.items, is_bare))) {
            name = *bare;
        } else if (extension_of(name) == extension_of(pattern)) {
            name = fs::path(name).replace_extension(fs::path(pattern).extension());
        }
        return std::string(folder_of(path)) + name;
    }

    bool take_glob(const std::string& pattern) {
        root_ = root_ ? root_ : find_root();
        bool found = false;
        for (const Item& item : parcel_.items) {
            if (!item.path.starts_with(*root_) || !glob_matches(pattern, item.path.substr(root_->size()))) {
                continue;
            }
            if (is_instructors(item)) {
                parcel_.note(fmt::format("used the instructor's file in place of {}", item.path));
            } else if (is_prebuilt(item, pattern)) {
                parcel_.note(fmt::format("ignored {}, which is already built", item.path));
            } else {
                place(item, restored(item.path.substr(root_->size()), pattern));
                found = true;
            }
        }
        return found;
    }

    const Program& program_;
    const std::vector<Placement>& reference_;
    Parcel& parcel_;
    std::set<const Item*>& accounted_;
    std::set<std::string> known_names_; // Each stands for itself, and is no misspelling of another.
    std::optional<std::string> root_;
};

// Empty, with a review, if one file would have to be a folder too.
std::vector<Placement> to_placements(const std::map<std::string, const Item*>& files, Parcel& parcel) {
    std::vector<Placement> placements;
    for (const auto& [name, item] : files) {
        if (const auto beneath = files.lower_bound(name + "/");
            beneath != files.end() && beneath->first.starts_with(name + "/")) {
            parcel.review(fmt::format("{} is both a file and a folder", quote(name)));
            return {};
        }
        placements.push_back({.name = name, .source = item->source});
    }
    return placements;
}

std::vector<std::string> unexplained_work(const Suite& suite, const Parcel& parcel,
                                          const std::set<const Item*>& accounted) {
    std::vector<std::string> others;
    for (const Item& item : parcel.items) {
        if (!accounted.contains(&item) && could_be_work(suite, item.path)) {
            others.push_back(quote(item.path));
        }
    }
    for (const Item& item : parcel.superseded) {
        if (could_be_work(suite, item.path)) {
            others.push_back(quote(item.path) + " in an earlier attempt");
        }
    }
    return others;
}

} // namespace

void match_files(const Suite& suite, Parcel& parcel) {
    using State = Materials::State;
    std::vector<Materials>& programs = parcel.submission.programs;
    // After a bad archive, what could be read may not be all that there is.
    programs.resize(suite.programs.size(),
                    {.state = parcel.submission.findings.holds_grade() ? State::unclear : State::found});
    std::set<const Item*> accounted;
    for (std::size_t index = 0; index < programs.size(); ++index) {
        if (programs[index].state == State::unclear || suite.programs[index].wanted.empty()) {
            continue;
        }
        Matcher matcher(suite, index, parcel, accounted);
        std::vector<std::string> missing = matcher.take_all();
        if (missing.size() == 1 && matcher.take_sole_file(missing.front())) {
            missing.clear();
        }
        programs[index].files = to_placements(matcher.files, parcel);
        if (matcher.in_doubt || programs[index].files.size() != matcher.files.size()) {
            programs[index].state = State::unclear;
        } else if (!missing.empty()) {
            programs[index] = {.state = State::absent,
                               .reason = visible_line(
                                   fmt::format("the submission has no {}", fmt::join(missing, " and no ")))};
        }
    }

    const std::vector<std::string> others = unexplained_work(suite, parcel, accounted);
    for (Materials& materials : programs) {
        if (materials.state == State::absent && !others.empty()) {
            materials.state = State::unclear;
            parcel.review(fmt::format("{}, but it has {}{}", materials.reason, others.front(),
                                      others.size() > 1 ? " and more" : ""));
        }
    }
}

} // namespace usbox
