#include "harness/intake/import_graph.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

std::string_view top_folder_of(std::string_view name) {
    return folder_of(name).substr(0, name.find('/'));
}

// A file from elsewhere goes to the top.
std::string name_beneath(const std::string& root, const WorkFile& file) {
    return file.path.starts_with(root) ? file.path.substr(root.size()) : std::string(name_of_file(file.path));
}

// Where the file must lie for one of `imports` to find it.
std::optional<std::string> place_for(const WorkFiles& work, const ProgramNeeds& needs, const WordSet& imports,
                                     const std::string& root, const WorkFile& file) {
    const bool is_beneath = file.path.starts_with(root);
    std::string inner = name_beneath(root, file);
    if (const std::string* folder = find_in_any_case(imports, top_folder_of(inner))) {
        inner.replace(0, folder->size(), *folder);
        return imported_spelling(work, imports, inner).value_or(inner);
    }
    // Beside the work, it hid the library where the work was written too. It must not hide it from the suite.
    const bool may_hide_library = folder_of(file.path) == root && needs.takes_any_names();
    if ((is_reserved(work, name_of_file(inner)) && !may_hide_library) ||
        is_set_aside(is_beneath ? inner : file.path)) {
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

void add_ruled(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
               const std::set<const WorkFile*>& taken, NamedFiles& files) {
    for (const WorkFile& file : work.all()) {
        const bool has_own_name = bare_name(file.path) == bare_name(file.handed_in_as);
        if (!file.is_ruled || !has_own_name || taken.contains(&file)) {
            continue;
        }
        const std::string name = name_beneath(root, file);
        if (!needs.is_replaced(name)) {
            files.emplace(name, &file);
        }
    }
}

} // namespace

void add_imported(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
                  NamedFiles& files) {
    std::set<const WorkFile*> taken;
    std::set<const Language*> languages;
    for (const auto& [name, file] : files) {
        taken.insert(file);
        languages.insert(work.language_of(name));
    }
    const auto may_be_imported = [&](const WorkFile& file) {
        const Language* own = work.language_of(file.path);
        return std::ranges::any_of(languages, [&](const Language* language) {
            return language != nullptr && own != nullptr && language->can_import(*own);
        });
    };
    std::vector<const WorkFile*> spare;
    for (const WorkFile& file : work.all()) {
        if (!taken.contains(&file) && !file.source.empty() && work.is_importable(file.path) &&
            (work.is_header(file.path) || may_be_imported(file))) {
            spare.push_back(&file);
        }
    }
    add_companions(work, needs, root, languages, files);
    add_ruled(work, needs, root, taken, files);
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
            const auto name = place_for(work, needs, imports, root, *file);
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
