#include "harness/intake/import_graph.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

std::string_view top_folder_of(std::string_view name) {
    return folder_of(name).substr(0, name.find('/'));
}

// Whether the language leaves unused a source that nothing refers to, where a linker would take them all.
bool may_leave_sources_unused(const Language& language) {
    return language.follows_imports() || language.mechanisms.contains(Mechanism::class_files);
}

struct Candidate {
    std::string name;
    bool is_chosen = false; // Staff have named it without changing its name.
    bool may_start = false;
    bool is_aside = false;
    bool is_main = false;
    bool is_main_but_for_suffix = false;
    bool is_imported = false;
    bool is_ruled = false;
    bool is_a_chore = false;
    bool has_entry = false;
    bool is_known = false;

    [[nodiscard]] auto likelihood() const {
        return std::tuple(is_chosen && may_start, may_start, !is_aside, is_main, is_main_but_for_suffix,
                          !is_imported, is_ruled, !is_a_chore, has_entry, is_known,
                          -std::ranges::count(name, '/'));
    }
};

std::vector<Candidate> candidates_among(const WorkFiles& work, const ProgramNeeds& needs,
                                        const NamedFiles& files, const WordSet& imports) {
    // A file with two names is imported if either is.
    std::set<const WorkFile*> imported;
    for (const auto& [name, file] : files) {
        if (imports.contains(work.module_of(name))) {
            imported.insert(file);
        }
    }
    std::vector<Candidate> candidates;
    for (const auto& [name, file] : files) {
        const Language* language = work.language_of(name);
        const auto& wanted_language = needs.program().language;
        if (language == nullptr || (wanted_language && language->name != *wanted_language)) {
            continue;
        }
        const bool has_entry = work.has_entry(name, *file);
        const bool is_script = language->run && language->run->uses(Slot::main);
        candidates.push_back(
            {.name = name,
             .is_chosen = file->is_ruled && file->path == file->handed_in_as && !imported.contains(file),
             .may_start = has_entry || (is_script && !work.is_blank(*file)),
             .is_aside = is_set_aside(name),
             .is_main = language->is_main_name(name),
             .is_main_but_for_suffix = language->is_main_name(bare_name(name)),
             .is_imported = imported.contains(file) || name_of_file(name) == language->index_file,
             .is_ruled = file->is_ruled,
             .is_a_chore = is_chore(name),
             .has_entry = has_entry,
             .is_known = needs.knows(name_of_file(name))});
        // An index file at the top stands for the whole program.
        if (name == language->index_file && !language->run_module) {
            candidates.back().is_imported = false;
        }
    }
    std::ranges::sort(candidates, [](const Candidate& left, const Candidate& right) {
        return std::pair(right.likelihood(), std::string_view(left.name)) <
               std::pair(left.likelihood(), std::string_view(right.name));
    });
    return candidates;
}

// A source of the instructor's that could start the program, if one that the suite does not know comes first.
std::string displaced_driver(std::span<const Candidate> candidates, const NamedFiles& students) {
    const Candidate& first = candidates.front();
    if (!students.contains(first.name) || first.is_known || first.is_ruled) {
        return {};
    }
    const auto driver = std::ranges::find_if(candidates, [&](const Candidate& other) {
        return !students.contains(other.name) && other.may_start && !other.is_imported && !other.is_a_chore;
    });
    return driver != candidates.end() ? driver->name : "";
}

// Where the file must lie for one of `imports` to find it.
std::optional<std::string> place_for(const WorkFiles& work, const WordSet& imports, const std::string& root,
                                     const WorkFile& file) {
    const bool is_beneath = file.path.starts_with(root);
    std::string inner = is_beneath ? file.path.substr(root.size()) : std::string(name_of_file(file.path));
    if (const std::string* folder = find_in_any_case(imports, top_folder_of(inner))) {
        inner.replace(0, folder->size(), *folder);
        return imported_spelling(work, imports, inner).value_or(inner);
    }
    if (is_reserved(work, inner) || is_set_aside(is_beneath ? inner : file.path)) {
        return std::nullopt;
    }
    return imported_spelling(work, imports, name_of_file(inner));
}

void add_companions(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
                    const std::set<const Language*>& languages, NamedFiles& files) {
    for (const Language* language : languages) {
        for (const std::string& name :
             language != nullptr ? language->companions : std::vector<std::string>()) {
            const auto file = std::ranges::find(work.all(), root + name, &WorkFile::path);
            if (file != work.all().end() && !file->source.empty() && !needs.is_replaced(name)) {
                files.emplace(name, &*file);
            }
        }
    }
}

} // namespace

EntryRanking rank_entry_points(const WorkFiles& work, const ProgramNeeds& needs, const NamedFiles& files,
                               const std::set<const WorkFile*>& asked) {
    NamedFiles all = needs.built_with();
    for (const auto& [name, file] : files) {
        all[name] = file;
    }
    if (all.size() == 1 && work.language_of(all.begin()->first) != nullptr) {
        return {.names = {all.begin()->first}};
    }
    const WordSet imports = work.imports(all);
    std::erase_if(
        all, [&](const auto& item) { return files.contains(item.first) && !asked.contains(item.second); });
    const std::vector<Candidate> candidates = candidates_among(work, needs, all, imports);

    EntryRanking ranked;
    const bool is_chosen_here = needs.program().is_run && !needs.program().run && !needs.program().main;
    for (const Candidate& candidate : candidates) {
        const bool is_first = ranked.names.empty();
        const bool is_own_driver = candidate.is_main_but_for_suffix && !needs.program().is_run;
        const bool is_used = is_own_driver || candidate.is_imported || candidate.is_ruled ||
                             (is_first && is_chosen_here) || is_called_for(work, needs, candidate.name);
        if (!is_used && files.contains(candidate.name) && !work.is_blank(*files.at(candidate.name)) &&
            may_leave_sources_unused(*work.language_of(candidate.name))) {
            ranked.loose.push_back(candidate.name);
        }
        if (!candidate.is_aside || candidates.front().is_aside) {
            ranked.names.push_back(candidate.name);
        }
    }
    if (candidates.size() > 1) {
        const Candidate& first = candidates[0];
        if (is_chosen_here) {
            ranked.driver = displaced_driver(candidates, files);
        }
        const bool is_plain = first.is_main_but_for_suffix &&
                              std::ranges::all_of(std::span(candidates).subspan(1), &Candidate::is_imported);
        ranked.is_open =
            is_chosen_here && ranked.names.size() > 1 && first.likelihood() == candidates[1].likelihood();
        if ((is_plain || first.is_chosen || (first.is_main && first.is_ruled)) && first.may_start &&
            !ranked.is_open) {
            ranked.names.resize(1);
        }
    }
    return ranked;
}

void add_imported(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
                  NamedFiles& files) {
    std::set<const WorkFile*> taken;
    std::set<const Language*> languages;
    for (const auto& [name, file] : files) {
        taken.insert(file);
        languages.insert(work.language_of(name));
    }
    std::vector<const WorkFile*> spare;
    for (const WorkFile& file : work.all()) {
        if (!taken.contains(&file) && !file.source.empty() && work.is_importable(file.path) &&
            (work.is_header(file.path) || languages.contains(work.language_of(file.path)))) {
            spare.push_back(&file);
        }
    }
    add_companions(work, needs, root, languages, files);
    if (spare.size() > most_files_to_follow) {
        return;
    }
    std::ranges::sort(spare, {}, [&](const WorkFile* file) {
        return std::pair(folder_of(file->path) != root, file->index);
    });
    std::size_t before = 0;
    for (int depth = 0; depth < most_import_depth && !spare.empty() && before != files.size(); ++depth) {
        before = files.size();
        const WordSet imports = work.imports(files);
        std::erase_if(spare, [&](const WorkFile* file) {
            const auto name = place_for(work, imports, root, *file);
            return name && !needs.is_replaced(*name) && !needs.is_instructors(*name) &&
                   files.emplace(*name, file).second;
        });
    }
}

bool is_called_for(const WorkFiles& work, const ProgramNeeds& needs, std::string_view name) {
    const std::string module = work.module_of(name);
    return needs.knows(name_of_file(name)) || needs.knows(module) || needs.imports().contains(module);
}

NamedFiles reachable_from(const WorkFiles& work, const ProgramNeeds& needs, const NamedFiles& files,
                          const std::string& entry_point) {
    NamedFiles reached;
    WordSet imports;
    for (std::size_t before = SIZE_MAX; before != reached.size();) {
        before = reached.size();
        for (const auto& [name, file] : files) {
            const bool is_needed = work.language_of(name) == nullptr || name == entry_point ||
                                   file->is_ruled || imports.contains(work.module_of(name)) ||
                                   is_called_for(work, needs, name);
            const Language* language = work.language_of(name);
            const bool marks_package = language != nullptr && name_of_file(name) == language->index_file;
            if ((is_needed || marks_package) && reached.emplace(name, file).second) {
                const WordSet& own = work.imports(name, *file);
                imports.insert(own.begin(), own.end());
            }
        }
    }
    return reached;
}

std::optional<std::string> imported_spelling(const WorkFiles& work, const WordSet& imports,
                                             std::string_view name) {
    if (imports.contains(work.module_of(name))) {
        // Its extension stays in upper case only if an import spells it so.
        const std::size_t dot = name.rfind('.');
        if (imports.contains(name.substr(dot + 1))) {
            return std::string(name);
        }
        return std::string(name.substr(0, dot)) + extension_of(name);
    }
    const std::string bare = bare_name(name);
    const std::string extension = extension_of(bare);
    for (std::optional<std::string> spelling(name_of_file(name)); spelling;
         spelling = without_suffix(*spelling)) {
        const std::string* word = find_in_any_case(imports, stem_of(*spelling));
        if (word != nullptr && !is_reserved(work, *word + extension)) {
            return std::string(folder_of(name)) + *word + extension;
        }
    }
    return std::nullopt;
}

bool is_reserved(const WorkFiles& work, std::string_view name) {
    const Language* language = work.language_of(name);
    return language != nullptr && std::ranges::count(language->reserved, stem_of(name)) > 0;
}

} // namespace usbox
