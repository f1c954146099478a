#include "harness/intake/accounting.hpp"

#include "harness/intake/reading_notes.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Kind = Finding::Kind;
using FileList = std::vector<const WorkFile*>;

constexpr std::string_view give_a_score = "give a score in the overrides";

std::string ruling_or_score(std::string_view path, std::string_view name) {
    return fmt::format("write \"take {} as {}\" in the files column of the overrides, or give a score there",
                       path, name);
}

std::string and_more(std::size_t count) {
    return count > 1 ? fmt::format(" and {} more", count - 1) : "";
}

FileList unused_work(const WorkFiles& work, const NamedFiles& files, const Surroundings& around) {
    std::set<const WorkFile*> taken;
    for (const auto& [name, file] : files) {
        taken.insert(file);
    }
    FileList unused;
    for (const WorkFile& file : work.all()) {
        if (!taken.contains(&file) && !around.explained.contains(&file) &&
            (file.is_online_entry || could_be_work(work.suite(), file.path))) {
            unused.push_back(&file);
        }
    }
    return unused;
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
        doubt_unused_work();
        doubt_loose_sources();
        doubt_driver();
        doubt_data_files();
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

    void doubt_unused_work() {
        FileList unused = unused_work(work_, draft_.files, around_);
        std::erase_if(unused, [&](const WorkFile* file) {
            const std::string* rival = rival_of(*file);
            return work_.is_blank(*file) ||
                   (rival != nullptr && work_.are_equal(*file, *draft_.files.at(*rival)));
        });
        for (const WorkFile* file : unused) {
            add_note(reading_, "did not use " + file->path);
        }
        std::erase_if(unused, [&](const WorkFile* file) { return is_settled(file->path); });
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
        const WorkFile& first =
            *std::ranges::min(unused, {}, [](const WorkFile* file) { return is_chore(file->path); });
        const bool is_stray = is_chore(first.path) || is_set_aside(first.path);
        const bool was_passed_over = match_.named.empty() &&
                                     is_wanted(work_.suite(), name_of_file(first.path)) &&
                                     !first.path.starts_with(match_.root);
        const bool could_be_the_work =
            match_.choices > 1 || (!is_stray && (was_passed_over || !has_telling_name()));
        doubt(could_be_the_work ? Kind::guess : Kind::unexplained,
              fmt::format("{}{} went unused; if it is the work, {}", quote(first.path),
                          and_more(unused.size()), next_step(first.path)));
    }

    void doubt_loose_sources() {
        std::vector<std::string> loose = draft_.entry_points.loose;
        std::erase_if(loose, [&](const std::string& name) { return is_chore(name) || is_settled(name); });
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

    // They are never brought along, since one might be the very file that a test wants the program to write.
    void doubt_data_files() {
        constexpr std::size_t most_pairs = 2500;
        if (work_.all().size() * draft_.files.size() > most_pairs) {
            return;
        }
        for (const WorkFile& data : work_.all()) {
            const std::string name = bare_name(data.path);
            const bool is_data = rival_of(data) == nullptr && !around_.explained.contains(&data) &&
                                 !is_document(name) && !could_be_work(work_.suite(), name);
            const auto names_it = [&](const auto& item) {
                return work_.mentions(*item.second, "./" + std::string(stem_of(name))) ||
                       work_.mentions(*item.second, name + '"') || work_.mentions(*item.second, name + '\'');
            };
            if (is_data && std::ranges::any_of(draft_.files, names_it)) {
                doubt(Kind::unexplained, fmt::format("its source names {}, which the suite does not take; "
                                                     "add it to the program's optional files, or {}",
                                                     quote(data.path), give_a_score));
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
    Reading reading_;
};

} // namespace

Reading explain(const WorkFiles& work, const ProgramNeeds& needs, const ReadingDraft& draft,
                const Surroundings& around) {
    return Explainer(work, needs, draft, around).explain();
}

std::optional<std::string> doubt_about_missing(const WorkFiles& work, const PatternMatch& match,
                                               const Surroundings& around) {
    struct Lead {
        std::string path;
        std::string_view where;
    };
    std::vector<Lead> leads;
    for (const WorkFile* file : unused_work(work, match.files, around)) {
        leads.push_back({.path = file->path, .where = file->is_online_entry ? ", a text or link entry" : ""});
    }
    for (const std::string& path : around.earlier) {
        leads.push_back({.path = path, .where = " in an earlier attempt"});
    }
    if (leads.empty()) {
        return std::nullopt;
    }
    const std::string wanted = match.missing.front().substr(0, match.missing.front().find(" or "));
    const Lead& lead = *std::ranges::max_element(leads, {}, [&](const Lead& other) {
        const std::string name = bare_name(other.path);
        return std::tuple(is_spelling_of(name, name_of_file(wanted)),
                          extension_of(name) == extension_of(wanted), !is_chore(name));
    });
    std::string step = "grade it yourself, and " + std::string(give_a_score);
    if (!may_be_archive(lead.path) && extension_of(lead.path) != ".html") {
        const std::string name =
            is_glob(wanted) ? std::string(stem_of(bare_name(lead.path))) + extension_of(wanted) : wanted;
        step = "if it is the work, " + ruling_or_score(lead.path, name);
    }
    return fmt::format("it has {}{}{}; {}", quote(lead.path), lead.where, and_more(leads.size()), step);
}

} // namespace usbox
