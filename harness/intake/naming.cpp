#include "harness/intake/naming.hpp"

#include "harness/intake/import_graph.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

std::string beside(std::string_view path, std::string_view name) {
    return std::string(folder_of(path)).append(name);
}

// Leaves the file as it is if the name is taken.
void rename(NamedFiles& files, const std::string& from, const std::string& to) {
    if (files.emplace(to, files.at(from)).second) {
        files.erase(from);
    }
}

std::optional<std::string> needed_name(const WorkFiles& work, const ProgramNeeds& needs,
                                       const WordSet& imports, const std::string& name) {
    if (needs.knows(name_of_file(name))) {
        return std::nullopt;
    }
    if (const auto known = needs.known_spelling(name_of_file(name)); known && !needs.takes_any_names()) {
        return beside(name, *known);
    }
    if (!work.is_importable(name)) {
        return std::nullopt;
    }
    if (auto spelling = imported_spelling(work, needs.imports(), name)) {
        return spelling;
    }
    if (auto spelling = imported_spelling(work, imports, name)) {
        return spelling;
    }
    // No import names these, but the toolchain looks for them.
    const Language* language = work.language_of(name);
    if (language != nullptr && bare_name(name) == language->index_file) {
        return beside(name, language->index_file);
    }
    return std::nullopt;
}

} // namespace

NamedFiles with_needed_names(const WorkFiles& work, const ProgramNeeds& needs, const PatternMatch& match) {
    NamedFiles files = match.files;
    const WordSet imports = files.size() > 1 ? work.imports(files) : WordSet();
    for (const auto& [name, file] : match.files) {
        if (!match.named.contains(file) && !file->is_ruled) {
            if (const auto needed = needed_name(work, needs, imports, name)) {
                rename(files, name, *needed);
            }
        }
        const std::string own = beside(name, name_of_file(file->path));
        const std::string_view own_stem = stem_of(name_of_file(own));
        const bool has_lost_stem = own_stem != stem_of(name_of_file(name));
        if (has_lost_stem && work.is_importable(own) && imports.contains(own_stem)) {
            files.emplace(own, file);
        }
    }
    // Unless something else must be where the program starts, a module that nothing imports may be.
    const auto is_main = [&](const auto& item) {
        const Language* language = work.language_of(item.first);
        return language != nullptr && language->is_main_name(item.first);
    };
    const bool has_other_start = !needs.is_run_by_language() || std::ranges::any_of(files, is_main);
    std::erase_if(files, [&](const auto& item) {
        const auto& [name, file] = item;
        const bool shadows = is_reserved(work, name) && !imports.contains(stem_of(name)) && !file->is_ruled &&
                             has_other_start && !is_called_for(work, needs, name);
        return needs.is_replaced(name) || (shadows && match.files.size() > 1);
    });
    return files;
}

NamedFiles within_package(const WorkFiles& work, const ProgramNeeds& needs, const std::string& root,
                          NamedFiles files) {
    const Language* language = nullptr;
    NamedFiles at_top;
    for (const auto& [name, file] : files) {
        const Language* own = work.language_of(name);
        if (own != nullptr && own->run_module && folder_of(name).empty()) {
            language = own;
            at_top.emplace(name, file);
        }
    }
    const auto is_imported_by_suite = [&](const auto& item) {
        return needs.imports().contains(work.module_of(item.first));
    };
    if (language == nullptr || std::ranges::any_of(at_top, is_imported_by_suite)) {
        return files;
    }
    WordSet imports;
    for (const auto& [name, file] : at_top) {
        const WordSet& own = work.imports(name, *file);
        imports.insert(own.begin(), own.end());
    }
    std::string package;
    for (std::string_view rest = root; !rest.empty(); rest = folder_of(rest)) {
        rest.remove_suffix(1);
        const std::string folder(name_of_file(rest));
        const auto is_its_module = [&](const WorkFile& file) {
            return folder_of(file.path) == root &&
                   is_spelling_of(name_of_file(file.path), folder + extension_of(file.path));
        };
        const auto is_inner_folder = [&](const WorkFile& file) {
            return file.path.starts_with(root + folder + "/");
        };
        // A folder may be called after anything, such as a class that the work takes from a library.
        const auto imports_from_it = [&](const auto& item) {
            return work.mentions_name(*item.second, "from " + folder) ||
                   work.mentions(*item.second, "import " + folder + ".") ||
                   work.mentions(*item.second, "." + folder + ".") ||
                   work.mentions(*item.second, "." + folder + " import");
        };
        if (!imports.contains(folder) || std::ranges::none_of(at_top, imports_from_it) ||
            is_reserved(work, folder + language->extensions.front()) ||
            std::ranges::any_of(work.all(), is_its_module) ||
            std::ranges::any_of(work.all(), is_inner_folder)) {
            break;
        }
        package.insert(0, folder + "/");
    }
    if (package.empty() && !imports.contains(relative_import)) {
        return files;
    }
    if (package.empty()) {
        package = "package/";
    }
    NamedFiles moved;
    std::set<const WorkFile*> taken;
    for (const auto& [name, file] : files) {
        moved.emplace(work.language_of(name) == language ? package + name : name, file);
        taken.insert(file);
    }
    for (const WorkFile& file : work.all()) {
        if (file.path.starts_with(root) && work.language_of(file.path) == language &&
            !taken.contains(&file) && !file.source.empty()) {
            moved.emplace(package + file.path.substr(root.size()), &file);
        }
    }
    return moved;
}

NamedFiles without_suffixes(const WorkFiles& work, const ProgramNeeds& needs, const PatternMatch& match,
                            const NamedFiles& files) {
    const WordSet imports = work.imports(files);
    NamedFiles bare = files;
    for (const auto& [name, file] : files) {
        const bool is_settled = match.named.contains(file) || file->is_ruled ||
                                needs.knows(name_of_file(name)) ||
                                (work.is_importable(name) && imports.contains(work.module_of(name)));
        const auto shorter = without_suffix(name_of_file(name));
        if (shorter && !is_settled) {
            bare.erase(name);
            bare.emplace(beside(name, bare_name(name)), file);
        }
    }
    return bare;
}

NamedFiles with_declared_names(const WorkFiles& work, const ProgramNeeds& needs, const NamedFiles& files) {
    NamedFiles declared = files;
    for (const auto& [name, file] : files) {
        const Language* language = work.language_of(name);
        const bool is_fixed = needs.knows(name_of_file(name)) && !needs.is_run_by_language();
        if (language == nullptr || !language->declared_name || is_fixed) {
            continue;
        }
        if (const auto stem = language->declared_name->capture(work.contents(*file).bytes());
            stem && name_of_file(*stem) == *stem) {
            rename(declared, name, beside(name, *stem + extension_of(name)));
        }
    }
    return declared;
}

NamedFiles with_own_names(const NamedFiles& files, bool keeps_suffixes) {
    NamedFiles own;
    for (const auto& [name, file] : files) {
        const std::string_view path = file->handed_in_as;
        own.emplace(beside(name, keeps_suffixes ? name_of_file(path) : bare_name(path)), file);
    }
    return own;
}

NamedFiles with_other_versions(const WorkFiles& work, NamedFiles files) {
    const auto identity = [](const WorkFile& file) {
        return ascii_lower(beside(file.path, bare_name(file.path)));
    };
    std::set<const WorkFile*> taken;
    for (const auto& [name, file] : files) {
        taken.insert(file);
    }
    std::map<std::string, const WorkFile*> others;
    for (const WorkFile& file : work.all()) {
        if (!taken.contains(&file) && !file.source.empty()) {
            others[identity(file)] = &file;
        }
    }
    for (auto& [name, file] : files) {
        const auto other = others.find(identity(*file));
        if (other != others.end() && !file->is_ruled && !work.are_equal(*file, *other->second)) {
            file = other->second;
        }
    }
    return files;
}

} // namespace usbox
