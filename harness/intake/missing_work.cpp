#include "harness/intake/missing_work.hpp"

#include "harness/intake/next_steps.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Where the work is missing, it may have been saved as text, or be a link.
bool could_hold_work(const WorkFiles& work, const WorkFile& file) {
    constexpr auto extensions = name_list("", ".txt", ".md", ".url", ".webloc");
    constexpr auto prose = name_list("readme", "license", "licence", "notes", "report", "essay", "makefile");
    const std::string name = ascii_lower(bare_name(file.path));
    return std::ranges::count(extensions, extension_of(name)) > 0 &&
           std::ranges::count(prose, stem_of(name)) == 0 && !name.starts_with('.') && !work.is_blank(file);
}

} // namespace

std::optional<std::string> doubt_about_missing(const WorkFiles& work, const PatternMatch& match,
                                               const Surroundings& around) {
    struct Lead {
        std::string path;
        std::string_view where;
    };
    std::vector<Lead> leads;
    for (const WorkFile* file : unused_files(work, match.files, around)) {
        if (file->is_online_entry || could_be_work(work.suite(), file->path) ||
            could_hold_work(work, *file)) {
            leads.push_back(
                {.path = file->path, .where = file->is_online_entry ? ", a text or link entry" : ""});
        }
    }
    for (const std::string& path : around.earlier) {
        leads.push_back({.path = path, .where = " in an earlier attempt"});
    }
    if (leads.empty() && !around.unopened.empty()) {
        return fmt::format("the work may be in {}; if so, put a mended copy in the download, or else {}",
                           around.unopened.front(), give_a_score);
    }
    if (leads.empty()) {
        return std::nullopt;
    }
    const std::string wanted = match.missing.front().substr(0, match.missing.front().find(" or "));
    const Lead& lead = *std::ranges::max_element(leads, {}, [&](const Lead& other) {
        const std::string name = bare_name(other.path);
        return std::tuple(is_spelling_of(name, name_of_file(wanted)),
                          extension_of(name) == extension_of(wanted), !is_auxiliary(name));
    });
    std::string step = "grade it yourself, and " + std::string(give_a_score);
    const std::string extension = extension_of(bare_name(lead.path));
    const bool is_source = work.language_of(lead.path) != nullptr || extension == extension_of(wanted);
    if (is_source || extension.empty() || extension == ".txt") {
        const std::string name =
            is_glob(wanted) ? std::string(stem_of(bare_name(lead.path))) + extension_of(wanted) : wanted;
        step = "if it is the work, " + ruling_or_score(lead.path, name);
    }
    return fmt::format("it has {}{}{}; {}", quote(lead.path), lead.where, and_more(leads.size()), step);
}

} // namespace usbox
