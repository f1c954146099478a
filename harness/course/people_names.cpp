// Whether the names in the download, the roster and the gradebook agree.

#include "harness/course/people.hpp"

#include "harness/course/identity.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Naming = Origin::Naming;

// Whether `name` cannot be that of the person at `place`, whom the table calls `listed`.
bool disagrees(const std::string& name, Naming naming, const Directory& table, std::size_t place,
               const std::string& listed) {
    if (listed.empty()) {
        return false;
    }
    if (table.is_anothers(name, place)) {
        return true;
    }
    const bool may_be_a_groups = naming == Naming::id_only;
    return !may_be_a_groups && letters_key(name) != letters_key(listed) && !could_be_one_person(name, listed);
}

} // namespace

void People::check_name_on_roster(const Partner& person, Naming naming, std::size_t line) {
    const RosterLine& listed = tables_.roster[line];
    if (is_a_real_name(person.name) && disagrees(person.name, naming, lines_, line, listed.name)) {
        roster_errors_->error(
            listed.mark,
            fmt::format("this id is {}'s here, but {}'s in the download; correct it, or empty the name",
                        quote(listed.name), quote(person.name)));
    }
}

void People::check_name_on_row(const std::string& name, Naming naming, std::size_t row,
                               std::string_view source, std::string_view remedy) {
    const GradebookRow& listed = tables_.gradebook->rows()[row];
    if (is_a_real_name(name) && disagrees(name, naming, rows_, row, listed.name)) {
        gradebook_errors_->error(
            listed.mark, fmt::format("this row is {}'s, but {} has {} for it; check that this is the right "
                                     "export, or {}",
                                     quote(listed.name), source, quote(name), remedy));
    }
}

// A gradebook_id is how another spelling of a name is settled, so only someone else's name contradicts it.
// If the id was found in another column, the names must have a word in common too.
void People::check_given_row(const Partner& person, std::size_t line) {
    const RosterLine& listed = tables_.roster[line];
    const std::optional<std::size_t> row = students_[line].gradebook_row;
    if (!row || !is_a_real_name(person.name)) {
        return;
    }
    const std::string& row_name = tables_.gradebook->rows()[*row].name;
    const bool is_confirmed = row_name.empty() || name_key(listed.name) == name_key(row_name);
    const bool may_be_chance = rows_.with_id(listed.gradebook_id).empty() && listed.group.empty() &&
                               !could_be_run_together(person.name, row_name);
    if (!is_confirmed && (may_be_chance || rows_.is_anothers(person.name, *row))) {
        roster_errors_->error(
            listed.mark,
            fmt::format(
                "the gradebook_id {0} is {1}'s, but the download has {2}; correct it, or if they are one "
                "person, put the name {1} on this line",
                quote(listed.gradebook_id), quote(row_name), quote(person.name)));
    }
}

// Canvas gives no id to two people, so another name for it is a group's, or one that has changed.
void People::list_strangers(std::vector<std::string>& notes) {
    std::vector<std::string> pairs;
    pairs.reserve(strangers_.size());
    for (const Stranger& stranger : strangers_) {
        pairs.push_back(fmt::format("{} on the row of {}", quote(stranger.name),
                                    quote(tables_.gradebook->rows()[stranger.row].name)));
    }
    note_names("named otherwise in the download, so if that is a group, a roster must give its members",
               pairs, notes);
}

// A name that is garbled may be that of someone who was not found.
void People::check_names_are_legible() {
    const auto report = [](Diagnostics& errors, Mark mark, const std::string& name) {
        errors.error(mark, fmt::format("the name \"{}\" cannot be matched, since the file is not in UTF-8; "
                                       "export it again, or save it as CSV UTF-8",
                                       name));
    };
    const auto lacks_a_line = [&](std::size_t student) { return student >= tables_.roster.size(); };
    if (std::ranges::any_of(sought_by_name_, lacks_a_line)) {
        for (std::size_t line = 0; line < tables_.roster.size(); ++line) {
            const RosterLine& listed = tables_.roster[line];
            if (!met_in_download_.contains(line) && is_garbled(listed.name)) {
                report(*roster_errors_, listed.mark, listed.name);
            }
        }
    }
    const auto lacks_a_row = [&](std::size_t student) { return students_[student].gradebook_keys.empty(); };
    if (tables_.gradebook == nullptr || !matches_by_name_ ||
        std::ranges::none_of(met_in_download_, lacks_a_row)) {
        return;
    }
    const std::vector<GradebookRow>& rows = tables_.gradebook->rows();
    for (std::size_t row = 0; row < rows.size(); ++row) {
        if (!row_owners_.contains(row) && is_garbled(rows[row].name)) {
            report(*gradebook_errors_, rows[row].mark, rows[row].name);
        }
    }
}

} // namespace usbox
