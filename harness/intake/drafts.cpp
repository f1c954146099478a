#include "harness/intake/drafts.hpp"

#include "harness/intake/naming.hpp"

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
                // The other matches must find room too.
                room_ = most_readings - std::min(matches.size() - 1, most_readings / 2);
                add_all_of_match();
            } else {
                room_ = most_readings;
                add(without_suffixes(work_, needs_, match, as_handed_in()));
            }
        }
        return std::move(drafts_);
    }

private:
    enum class Repairs : std::uint8_t { needed, all };

    void add_all_of_match() {
        const NamedFiles first = as_handed_in();
        add(first, Repairs::needed);
        if (first.size() > most_files_to_follow) {
            return;
        }
        add(first);
        const NamedFiles bare = without_suffixes(work_, needs_, *match_, first);
        if (names_can_fail_build(first)) {
            add(bare);
            add(with_own_names(first, false));
            add(with_own_names(first, true));
        }
        const bool has_two_versions = bare.size() < first.size();
        const NamedFiles& base = names_can_fail_build(first) || has_two_versions ? bare : first;
        add(with_spare_sources(base));
        add_without_unused(base);
        add(with_other_versions(work_, base));
        if (needs_.takes_any_names()) {
            add(whole_tree(base));
        }
    }

    [[nodiscard]] NamedFiles as_handed_in() const {
        NamedFiles files = with_needed_names(work_, needs_, *match_);
        if (needs_.is_run_by_language()) {
            files = within_package(work_, match_->root, std::move(files));
        }
        add_imported(work_, needs_, match_->root, files);
        return files;
    }

    // Sources that are already named as their imports ask build alike under any name, unless one must be
    // called
    // as its class is, or a build script names them.
    [[nodiscard]] bool names_can_fail_build(const NamedFiles& files) const {
        const auto is_class = [&](const auto& item) {
            const Language* language = work_.language_of(item.first);
            return language != nullptr && language->mechanisms.contains(Mechanism::class_files);
        };
        const auto is_student_makefile = [](const auto& item) { return is_makefile(bare_name(item.first)); };
        const bool is_build_given_names =
            needs_.program().build && !needs_.program().build->uses(Slot::sources);
        return std::ranges::any_of(files, is_class) || std::ranges::any_of(files, is_student_makefile) ||
               (is_build_given_names && match_->named.empty());
    }

    // Those of a language that `files` have, which the compiler must be given if it is to use them.
    [[nodiscard]] std::vector<const WorkFile*> spare_sources(const NamedFiles& files) const {
        std::set<const Language*> languages;
        std::set<std::string> names;
        for (const auto& [name, file] : files) {
            languages.insert(work_.language_of(name));
            names.insert(bare_name(file->path));
        }
        std::vector<const WorkFile*> spare;
        for (const WorkFile& file : work_.all()) {
            const Language* language = work_.language_of(file.path);
            const std::string name = bare_name(file.path);
            const bool is_compiled =
                language != nullptr && !language->follows_imports() && languages.contains(language);
            if (is_compiled && !file.source.empty() && !names.contains(name) && !is_chore(name) &&
                !needs_.is_instructors(name) && (!is_set_aside(file.path) || is_set_aside(match_->root))) {
                spare.push_back(&file);
            }
        }
        return spare;
    }

    [[nodiscard]] NamedFiles with_spare_sources(NamedFiles files) const {
        for (const WorkFile* file : spare_sources(files)) {
            const bool may_share_entry =
                work_.language_of(file->path)->mechanisms.contains(Mechanism::class_files);
            if (may_share_entry || !work_.has_entry(file->path, *file)) {
                files.emplace(bare_name(file->path), file);
            }
        }
        add_imported(work_, needs_, match_->root, files);
        return files;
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

        // A linker finds sources that no include leads to, so first only rival entry points and chores go.
        NamedFiles linked = files;
        std::erase_if(linked, [&](const auto& item) {
            const auto& [name, file] = item;
            return !reached.contains(name) &&
                   (!is_linked(name) || is_chore(name) || work_.has_entry(name, *file));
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
        return language != nullptr && !language->headers.empty();
    }

    [[nodiscard]] bool is_executed(const std::string& name, std::string_view bytes,
                                   const NamedFiles& files) const {
        if (needs_.executes(name)) {
            return true;
        }
        if (!repaired(Repair::bom, bytes.substr(0, 8)).starts_with("#!") ||
            files.size() > most_files_to_follow) {
            return false;
        }
        const auto runs_it = [&](const auto& item) {
            return item.first != name &&
                   work_.contents(*item.second).bytes().find("./" + name) != std::string_view::npos;
        };
        return std::ranges::any_of(files, runs_it) || std::ranges::any_of(needs_.built_with(), runs_it);
    }

    [[nodiscard]] std::set<Repair> repairs_for(const std::string& name, const NamedFiles& files,
                                               Repairs which) const {
        const WorkFile& file = *files.at(name);
        const os::Contents contents = work_.contents(file);
        const Language* language = work_.language_of(name);
        std::set<Repair> repairs = language != nullptr ? language->repairs : std::set<Repair>();
        if (which == Repairs::all && (language != nullptr || work_.is_header(name))) {
            repairs.insert({Repair::encoding, Repair::bom});
        }
        const bool is_run = is_executed(name, contents.bytes(), files);
        const bool is_text = contents.bytes().find('\0') == std::string_view::npos;
        if ((is_run && is_text) || (which == Repairs::all && is_makefile(name))) {
            repairs.insert({Repair::bom, Repair::crlf});
        }
        std::erase_if(repairs, [&](Repair repair) { return !would_change(repair, contents.bytes()); });
        if (repairs.contains(Repair::encoding) && language != nullptr) {
            // What else it needs shows only once it is text.
            repairs.insert(language->repairs.begin(), language->repairs.end());
        }
        if (is_run && !work_.is_executable(file)) {
            repairs.insert(Repair::execute_bit);
        }
        return repairs;
    }

    [[nodiscard]] bool has_a_source(const NamedFiles& files) const {
        return std::ranges::any_of(
            files, [&](const auto& item) { return work_.language_of(item.first) != nullptr; });
    }

    void add(NamedFiles files, Repairs which = Repairs::all) {
        const bool has_lost_the_work =
            !drafts_.empty() && has_a_source(drafts_.front().files) && !has_a_source(files);
        if (drafts_.size() >= room_ || has_lost_the_work || has_file_that_is_a_folder(files)) {
            return;
        }
        ReadingDraft draft{.match = match_, .files = std::move(files)};
        for (const auto& [name, file] : draft.files) {
            if (std::set<Repair> repairs = repairs_for(name, draft.files, which); !repairs.empty()) {
                draft.repairs[file] = std::move(repairs);
            }
        }
        const auto is_alike = [&](const ReadingDraft& other) {
            return other.files == draft.files && other.repairs == draft.repairs;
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
    std::size_t room_ = 0;
    std::vector<ReadingDraft> drafts_;
};

} // namespace

std::vector<ReadingDraft> draft_readings(const WorkFiles& work, const ProgramNeeds& needs,
                                         std::span<const PatternMatch> matches) {
    return Drafter(work, needs).draft(matches);
}

} // namespace usbox
