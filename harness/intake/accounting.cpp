#include "harness/intake/accounting.hpp"

#include "harness/intake/mentions.hpp"
#include "harness/intake/next_steps.hpp"
#include "harness/intake/reading_notes.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = Finding::Kind;
using FileList = std::vector<const WorkFile*>;

// A name that starts with a dot is a tool's settings.
bool is_work(const WorkFiles& work, const WorkFile& file) {
    return file.is_online_entry ||
           (could_be_work(work.suite(), file.path) && !name_of_file(file.path).starts_with('.'));
}

class Explainer {
public:
    Explainer(const WorkFiles& work, const ProgramNeeds& needs, const ReadingDraft& draft,
              const Surroundings& around)
        : work_(work), needs_(needs), draft_(draft), match_(*draft.match), around_(around) {
        for (const auto& [name, file] : draft.files) {
            by_bare_name_.emplace(ascii_lower(bare_name(name)), name);
            if (file->is_ruled) {
                ruled_extensions_.insert(extension_of(name));
            }
        }
    }

    Reading explain() && {
        reading_ = reading_from(draft_);
        const FileList unused = unused_files(work_, draft_.files, around_);
        doubt_files_that_it_names(unused);
        doubt_unused_work(unused);
        doubt_missing_module();
        doubt_own_tests();
        doubt_loose_sources();
        doubt_driver();
        doubt_encodings();
        doubt_earlier_attempts();
        return std::move(reading_);
    }

private:
    void doubt(Kind kind, const std::string& text) {
        reading_.findings.note(kind, visible_line(text), Finding::Audience::staff);
    }

    // The name of the file that it is another version of.
    [[nodiscard]] const std::string* rival_of(const WorkFile& file) const {
        const auto rival = by_bare_name_.find(ascii_lower(bare_name(file.path)));
        return rival != by_bare_name_.end() ? &rival->second : nullptr;
    }

    // Staff who have named one source have seen the others of its kind.
    [[nodiscard]] bool is_settled(std::string_view path) const {
        return ruled_extensions_.contains(extension_of(bare_name(path)));
    }

    // Whether what is graded is called as the work should be, so that other sources are likely strays.
    [[nodiscard]] bool has_telling_name() const {
        return !match_.named.empty() || std::ranges::any_of(draft_.files, [&](const auto& item) {
            const Language* language = work_.language_of(item.first);
            return language != nullptr &&
                   (language->is_main_name(item.first) || is_called_for(work_, needs_, item.first));
        });
    }

    [[nodiscard]] std::string next_step(std::string_view path) const {
        std::string name = bare_name(path);
        if (const auto rival = by_bare_name_.find(ascii_lower(name)); rival != by_bare_name_.end()) {
            return ruling_or_score(path, rival->second);
        }
        const auto is_of_its_kind = [&](const auto& item) {
            return extension_of(item.first) == extension_of(name);
        };
        for (const auto& item : draft_.files) {
            if (match_.named.contains(item.second) && is_of_its_kind(item)) {
                return ruling_or_score(path, item.first);
            }
        }
        if (work_.language_of(name) != nullptr && std::ranges::any_of(draft_.files, is_of_its_kind)) {
            const bool keeps_name = work_.language_of(name)->mechanisms.contains(Mechanism::class_files);
            return ruling_or_score(path, keeps_name ? name : "main" + extension_of(name));
        }
        return std::string(give_a_score);
    }

    // A test of the student's own, of a module that was graded.
    [[nodiscard]] bool tests_the_work(const WorkFile& file) const {
        if (!is_test(file.path) || file.source.empty() || draft_.files.size() > most_files_to_follow) {
            return false;
        }
        const WordSet& imports = work_.imports(file.path, file);
        return std::ranges::any_of(draft_.files, [&](const auto& item) {
            return work_.is_importable(item.first) && imports.contains(work_.module_of(item.first));
        });
    }

    // Such as sum_final.c beside sum.c.
    [[nodiscard]] bool is_another_program(const WorkFile& file) const {
        const auto is_of_its_language = [&](const auto& item) {
            return work_.language_of(item.first) == work_.language_of(file.path);
        };
        return !is_auxiliary(file.path) && !is_set_aside(file.path) && work_.may_start(file.path, file) &&
               std::ranges::any_of(draft_.files, is_of_its_language);
    }

    void doubt_unused_work(FileList unused) {
        std::erase_if(unused, [&](const WorkFile* file) {
            if (!is_work(work_, *file)) {
                return true;
            }
            const std::string* rival = rival_of(*file);
            return work_.is_blank(*file) ||
                   (rival != nullptr && work_.are_equal(*file, *draft_.files.at(*rival)));
        });
        for (const WorkFile* file : unused) {
            add_note(reading_, "did not use " + file->path);
        }
        std::erase_if(unused, [&](const WorkFile* file) {
            return is_settled(file->path) || named_.contains(file) || tests_the_work(*file);
        });
        if (unused.empty()) {
            return;
        }
        const auto rival =
            std::ranges::find_if(unused, [&](const WorkFile* file) { return rival_of(*file) != nullptr; });
        if (rival != unused.end()) {
            const std::string& name = *rival_of(**rival);
            doubt(Kind::guess,
                  fmt::format("both {} and {} could be {}, and the first was graded; to grade the second, {}",
                              quote(draft_.files.at(name)->path), quote((*rival)->path), name,
                              next_step((*rival)->path)));
            return;
        }
        const auto program =
            std::ranges::find_if(unused, [&](const WorkFile* file) { return is_another_program(*file); });
        const WorkFile& first =
            program != unused.end() ? **program : *std::ranges::min(unused, {}, [](const WorkFile* file) {
                return is_auxiliary(file->path);
            });
        const bool is_stray = is_auxiliary(first.path) || is_set_aside(first.path);
        const bool was_passed_over = match_.named.empty() &&
                                     is_wanted(work_.suite(), name_of_file(first.path)) &&
                                     !first.path.starts_with(match_.root);
        const bool could_be_the_work = program != unused.end() || match_.choices > 1 ||
                                       (!is_stray && (was_passed_over || !has_telling_name()));
        doubt(could_be_the_work ? Kind::guess : Kind::unexplained,
              fmt::format("{}{} went unused; if it is the work, {}", quote(first.path),
                          and_more(unused.size()), next_step(first.path)));
    }

    void doubt_loose_sources() {
        std::vector<std::string> loose = draft_.entry_points.loose;
        std::erase_if(loose, [&](const std::string& name) { return is_auxiliary(name) || is_settled(name); });
        const std::vector<std::string>& rivals = draft_.entry_points.rivals;
        std::erase_if(loose, [&](const std::string& name) { return std::ranges::count(rivals, name) > 0; });
        if (loose.empty() || draft_.files.size() == 1) {
            return;
        }
        const auto has_other_version = [&](const std::string& name) {
            return std::ranges::any_of(draft_.files, [&](const auto& other) {
                return other.second != draft_.files.at(name) &&
                       is_spelling_of(name_of_file(name), name_of_file(other.first));
            });
        };
        const std::string& path = draft_.files.at(loose.front())->path;
        const bool is_version =
            draft_.files.size() <= most_files_to_follow && std::ranges::any_of(loose, has_other_version);
        const bool could_start =
            needs_.is_run_by_language() && !needs_.program().main && draft_.entry_points.names.size() > 1 &&
            (work_.is_importable(path) || work_.has_entry(path, *draft_.files.at(loose.front())));
        doubt(is_version || could_start ? Kind::guess : Kind::unexplained,
              fmt::format("nothing imports {}{}; if it is the work, {}", quote(path), and_more(loose.size()),
                          next_step(path)));
    }

    void doubt_driver() {
        if (const std::string& driver = draft_.entry_points.driver; !driver.empty()) {
            doubt(Kind::unexplained, fmt::format("the instructor's {} could start the program too; if it "
                                                 "should, set main in the suite, or else {}",
                                                 quote(driver), give_a_score));
        }
    }

    // Only staff may bring them along, since one might be an answer that the program is meant to work out.
    void doubt_files_that_it_names(const FileList& unused) {
        constexpr std::size_t most_pairs = 2500;
        if (unused.size() * draft_.files.size() > most_pairs) {
            return;
        }
        for (const WorkFile* file : unused) {
            const auto names_it = [&](const auto& item) {
                return names_file(work_, item.first, *item.second, *file);
            };
            const std::string name = bare_name(file->path);
            const bool is_product =
                any_language_lists(work_.suite().languages, &Language::products, extension_of(name));
            if (rival_of(*file) != nullptr || is_product || needs_.is_output(name) || needs_.executes(name) ||
                std::ranges::none_of(draft_.files, names_it)) {
                continue;
            }
            if (named_.empty()) {
                doubt(Kind::guess,
                      fmt::format("the work names {}, which the suite does not take; if it needs that, {}",
                                  quote(file->path), ruling_or_score(file->path, name)));
            }
            named_.insert(file);
        }
    }

    void doubt_missing_module() {
        for (const std::string& wanted : needs_.imported_from_reference()) {
            const auto could_be_it = [&](const auto& item) {
                return extension_of(item.first) == extension_of(wanted) && !is_auxiliary(item.first) &&
                       !is_called_for(work_, needs_, item.first);
            };
            const auto other = std::ranges::find_if(draft_.files, could_be_it);
            if (!by_bare_name_.contains(ascii_lower(bare_name(wanted))) && other != draft_.files.end()) {
                const std::string& path = other->second->path;
                doubt(Kind::guess, fmt::format("the tests import {}, which it lacks; if {} is that, {}",
                                               quote(wanted), quote(path), ruling_or_score(path, wanted)));
                return;
            }
        }
    }

    // A framework may collect them with the suite's, and stop if one cannot be loaded.
    void doubt_own_tests() {
        if (needs_.program().is_run) {
            return;
        }
        for (const auto& [name, file] : draft_.files) {
            if (is_test(name) && work_.language_of(name) != nullptr && !is_called_for(work_, needs_, name)) {
                doubt(Kind::unexplained, fmt::format("its own {} may have stopped the suite's tests; if so, "
                                                     "name those in the test's command, or {}",
                                                     quote(file->path), give_a_score));
                return;
            }
        }
    }

    void doubt_encodings() {
        for (const auto& [name, file] : draft_.files) {
            const bool is_source = work_.language_of(name) != nullptr || work_.is_header(name);
            if (is_source && would_change(Repair::encoding, work_.contents(*file).bytes())) {
                doubt(Kind::unexplained, fmt::format("{} is not UTF-8 text; if that is the cause, save it as "
                                                     "UTF-8 in the download, or else {}",
                                                     quote(file->path), give_a_score));
                return;
            }
        }
    }

    void doubt_earlier_attempts() {
        const WordSet imports = around_.earlier.empty() ? WordSet() : work_.imports(draft_.files);
        for (const std::string& path : around_.earlier) {
            const std::string name = bare_name(path);
            const bool is_needed = needs_.known_spelling(name) || imports.contains(work_.module_of(name));
            if (is_needed ||
                (!is_settled(name) && (is_wanted(work_.suite(), name) || is_archive_name(name)))) {
                doubt(is_needed ? Kind::guess : Kind::unexplained,
                      fmt::format(
                          "only an earlier attempt has {}; if it belongs to the work, {}", quote(path),
                          is_archive_name(name) ? std::string(give_a_score) : ruling_or_score(path, name)));
                return;
            }
        }
    }

    const WorkFiles& work_;
    const ProgramNeeds& needs_;
    const ReadingDraft& draft_;
    const PatternMatch& match_;
    const Surroundings& around_;
    std::map<std::string, std::string> by_bare_name_; // The reading's names, by that in lower case.
    std::set<std::string> ruled_extensions_;
    std::set<const WorkFile*> named_; // Unused, though the work names them.
    Reading reading_;
};

} // namespace

std::vector<const WorkFile*> unused_files(const WorkFiles& work, const NamedFiles& files,
                                          const Surroundings& around) {
    std::set<const WorkFile*> taken;
    for (const auto& [name, file] : files) {
        taken.insert(file);
    }
    FileList unused;
    for (const WorkFile& file : work.all()) {
        if (!taken.contains(&file) && !around.explained.contains(&file)) {
            unused.push_back(&file);
        }
    }
    return unused;
}

Reading explain(const WorkFiles& work, const ProgramNeeds& needs, const ReadingDraft& draft,
                const Surroundings& around) {
    return Explainer(work, needs, draft, around).explain();
}

} // namespace usbox
