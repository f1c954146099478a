#include "harness/intake/drafts.hpp"

#include "harness/intake/naming.hpp"
#include "harness/intake/repairing.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool has_file_that_is_a_folder(const NamedFiles& files) {
    return std::ranges::any_of(files, [&](const auto& item) {
        const auto beneath = files.lower_bound(item.first + "/");
        return beneath != files.end() && beneath->first.starts_with(item.first + "/");
    });
}

class Drafter {
public:
    Drafter(const WorkFiles& work, const ProgramNeeds& needs) : work_(work), needs_(needs) {}

    std::vector<ReadingDraft> draft(std::span<const PatternMatch> matches) && {
        for (const PatternMatch& match : matches) {
            match_ = &match;
            asked_.clear();
            for (const auto& [name, file] : match.files) {
                asked_.insert(file);
            }
            if (&match == matches.data()) {
                // Up to half of the readings are kept for the other matches.
                most_drafts_ = most_readings - std::min(matches.size() - 1, most_readings / 2);
                add_all_of_match();
            } else {
                most_drafts_ = most_readings;
                add(without_suffixes(work_, needs_, match, as_handed_in()));
            }
        }
        return std::move(drafts_);
    }

private:
    void add_all_of_match() {
        const NamedFiles first = as_handed_in();
        add(first, Repairs::needed);
        if (first.size() > most_files_to_follow) {
            return;
        }
        add(first);
        NamedFiles base = without_suffixes(work_, needs_, *match_, first);
        const bool has_two_versions = base.size() < first.size();
        if (!has_two_versions && !is_built_by_names(first)) {
            base = first;
        }
        base = with_declared_names(work_, needs_, base);
        add(base);
        if (is_built_by_names(first)) {
            add(with_own_names(first, false));
            add(with_own_names(first, true));
        }
        const NamedFiles with_spare = with_spare_sources(base);
        add(with_spare);
        add(with_spare, Repairs::all, included_sources(with_spare));
        add_without_unused(base);
        add(with_other_versions(work_, base));
        if (needs_.takes_any_names() || is_built_by_names(first)) {
            add(whole_tree(base));
        }
    }

    [[nodiscard]] NamedFiles as_handed_in() const {
        NamedFiles files = with_needed_names(work_, needs_, *match_);
        if (needs_.is_run_by_language()) {
            files = within_package(work_, needs_, match_->root, std::move(files));
        }
        add_imported(work_, needs_, match_->root, files);
        return imports_from_above(files) ? whole_tree(files) : files;
    }

    // No build would show that such an import was broken by taking the work out of its folder.
    [[nodiscard]] bool imports_from_above(const NamedFiles& files) const {
        return needs_.takes_any_names() && !match_->root.empty() && files.size() <= most_files_to_follow &&
               std::ranges::any_of(files, [&](const auto& item) {
                   const auto& [name, file] = item;
                   const Language* language = work_.language_of(name);
                   return language != nullptr && language->follows_imports() && folder_of(name).empty() &&
                          work_.imports(name, *file).contains(relative_import) &&
                          work_.mentions(*file, "../");
               });
    }

    // As in #include "list.cpp", which a template needs.
    [[nodiscard]] std::set<std::string> included_sources(const NamedFiles& files) const {
        const WordSet imports = work_.imports(files);
        std::set<std::string> included;
        for (const auto& [name, file] : files) {
            if (!is_linked(name) || !imports.contains(name.substr(name.rfind('.') + 1))) {
                continue;
            }
            const std::string ending = std::string(name_of_file(name)) + '"';
            const auto includes_it = [&](const auto& other) {
                return work_.mentions_name(*other.second, ending);
            };
            if (std::ranges::any_of(files, includes_it)) {
                included.insert(name);
            }
        }
        return included;
    }

    // Whether a script may name the sources. Otherwise they already have the names that their imports ask
    // for.
    [[nodiscard]] bool is_built_by_names(const NamedFiles& files) const {
        const std::optional<CommandLine>& build = needs_.program().build;
        const bool has_makefile =
            std::ranges::any_of(files, [](const auto& item) { return is_makefile(bare_name(item.first)); });
        return build && (has_makefile || (!build->uses(Slot::sources) && match_->named.empty()));
    }

    // Those of a language that `files` have, which the compiler must be given if it is to use them.
    [[nodiscard]] std::vector<const WorkFile*> spare_sources(const NamedFiles& files) const {
        std::set<const Language*> languages;
        std::set<std::string> names;
        for (const auto& [name, file] : files) {
            languages.insert(work_.language_of(name));
            names.insert(ascii_lower(bare_name(file->path)));
        }
        std::vector<const WorkFile*> spare;
        for (const WorkFile& file : work_.all()) {
            const Language* language = work_.language_of(file.path);
            const std::string name = bare_name(file.path);
            const bool is_compiled =
                language != nullptr && !language->follows_imports() && languages.contains(language);
            if (is_compiled && !file.source.empty() && !names.contains(ascii_lower(name)) &&
                !is_auxiliary(name) && !needs_.is_instructors(name) &&
                (!is_set_aside(file.path) || is_set_aside(match_->root))) {
                spare.push_back(&file);
            }
        }
        return spare;
    }

    // A linker takes only one entry point, but finds sources that no other names. A compiler of classes needs
    // only those that are named.
    [[nodiscard]] NamedFiles with_spare_sources(NamedFiles files) const {
        std::vector<const WorkFile*> spare = spare_sources(files);
        if (spare.size() > most_files_to_follow) {
            return files;
        }
        std::size_t before = 0;
        for (int depth = 0; depth < most_import_depth && !spare.empty() && before != files.size(); ++depth) {
            before = files.size();
            const WordSet imports = work_.imports(files);
            std::erase_if(spare, [&](const WorkFile* file) {
                const std::string name = bare_name(file->path);
                const bool is_used = is_linked(name) ? !work_.has_entry(name, *file)
                                                     : imported_spelling(work_, imports, name).has_value();
                const std::string extension = work_.language_of(file->path)->extensions.front();
                return is_used && files.emplace(std::string(stem_of(name)) + extension, file).second;
            });
        }
        add_imported(work_, needs_, match_->root, files);
        return with_declared_names(work_, needs_, files);
    }

    // With the folders that they came in, as an include such as "../include/list.h" needs.
    [[nodiscard]] NamedFiles whole_tree(const NamedFiles& files) const {
        std::vector<const WorkFile*> all;
        for (const auto& [name, file] : with_spare_sources(files)) {
            all.push_back(file);
        }
        const std::string root = common_folder(all);
        const auto is_in_root = [&](const WorkFile* file) { return folder_of(file->path) == root; };
        if (std::ranges::all_of(all, is_in_root)) {
            return files;
        }
        NamedFiles tree;
        for (const WorkFile* file : all) {
            tree.emplace(file->path.substr(root.size()), file);
        }
        return tree;
    }

    void add_without_unused(const NamedFiles& files) {
        const EntryRanking ranked = rank_entry_points(work_, needs_, files, asked_);
        const bool has_entry = needs_.program().is_run && !ranked.names.empty();
        const std::string entry_point = has_entry ? ranked.names.front() : "";
        const NamedFiles reached = reachable_from(work_, needs_, files, entry_point);

        // A linker finds sources that no include leads to, so first only rival entry points and auxiliary
        // files go.
        NamedFiles linked = files;
        std::erase_if(linked, [&](const auto& item) {
            const auto& [name, file] = item;
            return !reached.contains(name) &&
                   (!is_linked(name) || is_auxiliary(name) || work_.has_entry(name, *file));
        });
        add(linked);
        add(reached);
        if (ranked.is_open) {
            add(reachable_from(work_, needs_, files, ranked.names[1]));
        }
        for (const auto& [name, file] : linked) {
            if (!reached.contains(name)) {
                NamedFiles fewer = linked;
                fewer.erase(name);
                add(std::move(fewer));
            }
        }
    }

    [[nodiscard]] bool is_linked(const std::string& name) const {
        const Language* language = work_.language_of(name);
        return language != nullptr && (language->is_linked || !language->headers.empty());
    }

    [[nodiscard]] bool has_a_source(const NamedFiles& files) const {
        return std::ranges::any_of(
            files, [&](const auto& item) { return work_.language_of(item.first) != nullptr; });
    }

    // Whether it lacks a file that staff have named, or all of the sources, which the first reading has.
    [[nodiscard]] bool has_lost_the_work(const NamedFiles& files) const {
        if (drafts_.empty()) {
            return false;
        }
        const auto is_ruled = [](const auto& item) { return item.second->is_ruled; };
        const NamedFiles& first = drafts_.front().files;
        return std::ranges::count_if(files, is_ruled) < std::ranges::count_if(first, is_ruled) ||
               (has_a_source(first) && !has_a_source(files));
    }

    void add(NamedFiles files, Repairs which = Repairs::all, std::set<std::string> only_included = {}) {
        if (drafts_.size() >= most_drafts_ || has_lost_the_work(files) || has_file_that_is_a_folder(files)) {
            return;
        }
        ReadingDraft draft{
            .match = match_, .files = std::move(files), .only_included = std::move(only_included)};
        for (const auto& [name, file] : draft.files) {
            if (std::set<Repair> repairs = repairs_for(work_, needs_, name, draft.files, which);
                !repairs.empty()) {
                draft.repairs[file] = std::move(repairs);
            }
        }
        const auto is_alike = [&](const ReadingDraft& other) {
            return other.files == draft.files && other.repairs == draft.repairs &&
                   other.only_included == draft.only_included;
        };
        if (std::ranges::none_of(drafts_, is_alike)) {
            draft.entry_points = rank_entry_points(work_, needs_, draft.files, may_start(draft.files));
            drafts_.push_back(std::move(draft));
        }
    }

    // Where patterns name the files, one that was only brought along cannot start the program.
    [[nodiscard]] std::set<const WorkFile*> may_start(const NamedFiles& files) const {
        std::set<const WorkFile*> asked = asked_;
        for (const auto& [name, file] : files) {
            if (match_->named.empty() || match_->files.contains(name)) {
                asked.insert(file);
            }
        }
        return asked;
    }

    const WorkFiles& work_;
    const ProgramNeeds& needs_;
    const PatternMatch* match_ = nullptr;
    std::set<const WorkFile*> asked_; // That the patterns took.
    std::size_t most_drafts_ = 0;
    std::vector<ReadingDraft> drafts_;
};

} // namespace

std::vector<ReadingDraft> draft_readings(const WorkFiles& work, const ProgramNeeds& needs,
                                         std::span<const PatternMatch> matches) {
    return Drafter(work, needs).draft(matches);
}

} // namespace usbox
