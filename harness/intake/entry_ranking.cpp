#include "harness/intake/entry_ranking.hpp"

#include <algorithm>

namespace usbox {
namespace {

// Whether the language leaves unused a source that nothing refers to, where a linker would take them all.
bool may_leave_sources_unused(const Language& language) {
    return language.follows_imports() || language.mechanisms.contains(Mechanism::class_files);
}

struct Candidate {
    std::string name;
    bool is_chosen = false; // By a ruling.
    bool may_start = false;
    bool is_aside = false;
    bool is_sketch = false;
    bool is_main = false;
    bool is_main_but_for_suffix = false;
    bool is_imported = false;
    bool is_ruled = false;
    bool is_auxiliary = false;
    bool has_entry = false;
    bool is_known = false;

    [[nodiscard]] auto likelihood() const {
        return std::tuple(is_chosen && may_start, may_start, !is_aside, !is_sketch, is_main,
                          is_main_but_for_suffix, !is_imported, is_ruled, !is_auxiliary, has_entry, is_known,
                          -std::ranges::count(name, '/'));
    }
};

// A notebook beside Python is most often where that was tried out, unless the suite asks for notebooks.
bool is_sketch(const WorkFiles& work, const ProgramNeeds& needs, const Language& language,
               const NamedFiles& files) {
    if (language.imports_from.empty()) {
        return false;
    }
    const Wanted& wanted = needs.program().wanted;
    for (const auto* patterns : {&wanted.required, &wanted.optional, &wanted.one_of}) {
        if (std::ranges::any_of(*patterns,
                                [&](const std::string& name) { return language.has_source(name); })) {
            return false;
        }
    }
    return std::ranges::any_of(files, [&](const auto& item) {
        const Language* other = work.language_of(item.first);
        return other != nullptr && other != &language && language.can_import(*other);
    });
}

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
        // A ruling that fetches a module from an earlier attempt does not say that the program starts there.
        const bool is_fetched = file->is_from_earlier_attempt && imported.contains(file);
        const bool names_the_start =
            file->path == file->handed_in_as ? !is_fetched : language->is_main_name(file->path);
        candidates.push_back(
            {.name = name,
             .is_chosen = file->is_ruled && names_the_start,
             .may_start = work.may_start(name, *file),
             .is_aside = is_set_aside(name),
             .is_sketch = is_sketch(work, needs, *language, files),
             .is_main = language->is_main_name(name),
             .is_main_but_for_suffix = language->is_main_name(bare_name(name)),
             .is_imported = imported.contains(file) || name_of_file(name) == language->index_file,
             .is_ruled = file->is_ruled,
             .is_auxiliary = is_auxiliary(name),
             .has_entry = work.has_entry(name, *file),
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

// What a student's own tests import may still be where the program starts.
WordSet imports_but_for_tests(const WorkFiles& work, NamedFiles all, const NamedFiles& students) {
    std::erase_if(all,
                  [&](const auto& item) { return students.contains(item.first) && is_test(item.first); });
    return work.imports(all);
}

// A source of the instructor's that can start, and that uses the student's modules. Nothing of the student's
// that the suite does not know may start the program in its place.
const Candidate* find_driver(const WorkFiles& work, const ProgramNeeds& needs,
                             std::span<const Candidate> candidates, const NamedFiles& students) {
    const Candidate& first = candidates.front();
    if (students.contains(first.name) && (first.is_chosen || (first.is_known && !first.is_imported))) {
        return nullptr;
    }
    const NamedFiles instructors = needs.built_with();
    const WordSet imported_by_instructor = work.imports(instructors);
    std::vector<std::string> modules = needs.imported_from_reference();
    for (const auto& [name, file] : students) {
        modules.push_back(name);
    }
    for (const Candidate& candidate : candidates) {
        if (students.contains(candidate.name) || !candidate.may_start || candidate.is_auxiliary ||
            imported_by_instructor.contains(work.module_of(candidate.name))) {
            continue;
        }
        const WordSet& imports = work.imports(candidate.name, *instructors.at(candidate.name));
        const auto is_used = [&](const std::string& name) { return imports.contains(work.module_of(name)); };
        if (std::ranges::any_of(modules, is_used)) {
            return &candidate;
        }
    }
    return nullptr;
}

std::vector<std::string> rivals_among(std::span<const Candidate> candidates, bool is_open) {
    const Candidate& first = candidates.front();
    std::vector<std::string> rivals{first.name};
    if (is_open) {
        rivals.push_back(candidates[1].name);
    } else if (!first.is_chosen && !first.is_main_but_for_suffix && !first.is_known && !first.is_ruled) {
        for (const Candidate& other : candidates.subspan(1)) {
            if (other.has_entry && !other.is_aside && !is_test(other.name)) {
                rivals.push_back(other.name);
            }
        }
    }
    return rivals.size() > 1 ? rivals : std::vector<std::string>();
}

// A source of the instructor's that could start the program, if one that the suite does not know comes first.
std::string displaced_driver(std::span<const Candidate> candidates, const NamedFiles& students) {
    const Candidate& first = candidates.front();
    if (!students.contains(first.name) || first.is_known || first.is_ruled) {
        return {};
    }
    const auto driver = std::ranges::find_if(candidates, [&](const Candidate& other) {
        return !students.contains(other.name) && other.may_start && !other.is_imported && !other.is_auxiliary;
    });
    return driver != candidates.end() ? driver->name : "";
}

// Without those that are set aside, or are tests of a first one that has an entry point.
std::vector<std::string> names_worth_starting(std::span<const Candidate> candidates) {
    std::vector<std::string> names;
    for (const Candidate& candidate : candidates) {
        const Candidate& first = candidates.front();
        const bool is_own_test = is_test(candidate.name) && &candidate != &first && first.has_entry;
        if ((!candidate.is_aside || first.is_aside) && !is_own_test) {
            names.push_back(candidate.name);
        }
    }
    return names;
}

std::vector<std::string> loose_among(const WorkFiles& work, const ProgramNeeds& needs,
                                     std::span<const Candidate> candidates, const NamedFiles& students,
                                     bool starts_at_first) {
    std::vector<std::string> loose;
    for (const Candidate& candidate : candidates.subspan(starts_at_first && !candidates.empty() ? 1 : 0)) {
        const bool is_own_driver = candidate.is_main_but_for_suffix && !needs.program().is_run;
        const bool is_used = is_own_driver || candidate.is_imported || candidate.is_ruled ||
                             is_called_for(work, needs, candidate.name);
        if (!is_used && students.contains(candidate.name) && !work.is_blank(*students.at(candidate.name)) &&
            may_leave_sources_unused(*work.language_of(candidate.name))) {
            loose.push_back(candidate.name);
        }
    }
    return loose;
}

// Whether the toolchain need not be asked.
bool is_first_beyond_doubt(std::span<const Candidate> candidates) {
    const Candidate& first = candidates.front();
    const bool imports_the_rest =
        first.is_main_but_for_suffix && std::ranges::all_of(candidates.subspan(1), &Candidate::is_imported);
    return first.may_start && (imports_the_rest || first.is_chosen || (first.is_main && first.is_ruled));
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
    const WordSet imports = imports_but_for_tests(work, all, files);
    std::erase_if(
        all, [&](const auto& item) { return files.contains(item.first) && !asked.contains(item.second); });
    std::vector<Candidate> candidates = candidates_among(work, needs, all, imports);

    const bool is_chosen_here = needs.program().is_run && !needs.program().run && !needs.program().main;
    if (is_chosen_here && !candidates.empty()) {
        if (const Candidate* driver = find_driver(work, needs, candidates, files)) {
            const auto place = candidates.begin() + (driver - candidates.data());
            place->is_chosen = true;
            std::rotate(candidates.begin(), place, place + 1);
        }
    }
    EntryRanking ranked{.names = names_worth_starting(candidates),
                        .loose = loose_among(work, needs, candidates, files, is_chosen_here)};
    if (candidates.size() < 2) {
        return ranked;
    }
    if (is_chosen_here) {
        ranked.driver = displaced_driver(candidates, files);
        ranked.is_open = ranked.names.size() > 1 && candidates[0].likelihood() == candidates[1].likelihood();
        ranked.rivals = rivals_among(candidates, ranked.is_open);
    }
    if (is_first_beyond_doubt(candidates) && !ranked.is_open) {
        ranked.names.resize(1);
    }
    return ranked;
}

} // namespace usbox
