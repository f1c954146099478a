#include "harness/course/people.hpp"

#include "harness/course/identity.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using Naming = Origin::Naming;

} // namespace

People::People(const ClassTables& tables, std::span<const Origin> submissions, std::vector<Student>& students)
    : tables_(tables), students_(students) {
    for (const Origin& origin : submissions) {
        uploaders_.add_id(origin.id, upload_count_);
        uploaders_.add_name(origin.name, upload_count_);
        ++upload_count_;
        matches_by_name_ = matches_by_name_ || origin.naming == Naming::name_only;
    }
    if (tables.gradebook != nullptr) {
        gradebook_errors_ = tables.gradebook->table().diagnostics();
        const std::vector<GradebookRow>& rows = tables.gradebook->rows();
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows_.add_id(rows[row].id, row);
            rows_.add_name(rows[row].name, row);
            for (const std::string& id : rows[row].other_ids) {
                rows_by_other_id_.add_id(id, row);
            }
        }
    }
    if (tables.roster_table != nullptr) {
        roster_errors_ = tables.roster_table->diagnostics();
    }
    for (std::size_t line = 0; line < tables.roster.size(); ++line) {
        lines_by_gradebook_id_.add_id(tables.roster[line].gradebook_id, line);
    }
    for (const RosterLine& line : tables.roster) {
        add_roster_line(line);
    }
}

void People::add_roster_line(const RosterLine& line) {
    const std::size_t student = students_.size();
    students_.push_back({.id = line.id, .name = line.name, .keys = {id_key(line.id)}});
    lines_.add_id(line.id, student);
    lines_.add_name(line.name, student);

    std::optional<std::size_t> row;
    if (!line.gradebook_id.empty()) {
        students_[student].gradebook_keys.insert(id_key(line.gradebook_id));
        row = row_with_gradebook_id(line);
    } else if (!matches_by_name_) {
        row = row_with_id(line.id);
    } else if (uploaders_.with_id(line.id).empty()) {
        row = row_with_id(line.id);
        if (!row) {
            row = only_one(rows_.called(line.name));
        }
    }
    if (row) {
        check_name_on_row(line.name, Naming::person, *row,
                          fmt::format("line {} of the roster", line.mark.line + 1), "correct that line");
        place_on_row(student, *row);
    }
}

bool People::is_on_roster(std::string_view id, std::optional<std::string_view> name) const {
    const std::optional<std::size_t> line = only_one(lines_.with_id(id));
    return line && (!name || name_key(*name) == name_key(tables_.roster[*line].name));
}

// Under blind marking, Moodle calls everyone "Participant" in the site's language.
bool People::is_a_real_name(const std::string& name) const {
    const bool is_one_word = name.find(' ') == std::string::npos;
    const bool is_everyones = upload_count_ > 1 && uploaders_.called(name).size() == upload_count_;
    return name_key(name) != "participant" && !(is_one_word && is_everyones);
}

std::optional<std::size_t> People::line_with_id(const Partner& person, std::string_view team) const {
    std::vector<std::string_view> ids{person.id, team};
    ids.insert(ids.end(), person.other_ids.begin(), person.other_ids.end());
    for (const std::string_view id : ids) {
        if (const auto line = only_one(lines_.with_id(id))) {
            return line;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> People::line_by_other_means(const Partner& person, Naming naming) const {
    if (naming == Naming::anonymous) {
        return std::nullopt;
    }
    if (naming != Naming::name_only) {
        return only_one(lines_by_gradebook_id_.with_id(person.id));
    }
    const std::optional<std::size_t> line = only_one(lines_.called(person.name));
    const bool is_another_uploaders = line && !uploaders_.with_id(tables_.roster[*line].id).empty();
    if (is_another_uploaders || uploaders_.called(person.name).size() > 1) {
        return std::nullopt;
    }
    return line;
}

std::optional<std::size_t> People::row_with_id(std::string_view id) {
    Directory::Places rows = rows_.with_id(id);
    // Numbers in other columns may be anyone's, but an address is one person's wherever it stands.
    if (rows.empty() && id.find('@') != std::string_view::npos) {
        rows = rows_by_other_id_.with_id(id);
    }
    if (rows.empty()) {
        return std::nullopt;
    }
    if (rows.size() > 1) {
        const GradebookRow& last = tables_.gradebook->rows()[*rows.rbegin()];
        gradebook_errors_->error(last.mark, fmt::format("the id {} is repeated", quote(last.id)));
    }
    return *rows.begin();
}

std::optional<std::size_t> People::row_with_gradebook_id(const RosterLine& line) {
    const std::optional<std::size_t> row = row_with_id(line.gradebook_id);
    const bool repeats_the_downloads = id_key(line.gradebook_id) == id_key(line.id);
    if (row || repeats_the_downloads) {
        return row;
    }
    // Another column may have the id by chance, so a row that is given to someone else does not count.
    const std::optional<std::size_t> other = only_one(rows_by_other_id_.with_id(line.gradebook_id));
    if (other && !lines_by_gradebook_id_.with_id(tables_.gradebook->rows()[*other].id).empty()) {
        return std::nullopt;
    }
    return other;
}

std::optional<std::size_t> People::row_for(const Partner& person, Naming naming) {
    if (naming == Naming::anonymous) {
        return std::nullopt;
    }
    if (naming == Naming::name_only && rows_.has_names()) {
        const Directory::Places& namesakes = rows_.called(person.name);
        const std::optional<std::size_t> with_id = only_one(rows_.with_id(person.id));
        if (with_id && namesakes.contains(*with_id)) {
            return with_id;
        }
        if (uploaders_.called(person.name).size() > 1) {
            return std::nullopt;
        }
        return only_one(namesakes);
    }
    std::optional<std::size_t> row = row_with_id(person.id);
    for (const std::string& id : person.other_ids) {
        if (!row && id.find('@') != std::string::npos) {
            row = row_with_id(id);
        }
    }
    return row;
}

void People::place_on_row(std::size_t student, std::size_t row) {
    const GradebookRow& cells = tables_.gradebook->rows()[row];
    const auto [owner, is_new] = row_owners_.emplace(row, student);
    if (!is_new && owner->second != student) {
        gradebook_errors_->error(
            cells.mark, fmt::format("both {} and {} would be graded on this row; give each a gradebook_id of "
                                    "their own in the roster",
                                    quote(students_[owner->second].id), quote(students_[student].id)));
    }
    students_[student].gradebook_row = row;
    students_[student].gradebook_keys.insert(id_key(cells.id));
    for (const std::string& id : cells.other_ids) {
        students_[student].gradebook_keys.insert(id_key(id));
    }
}

std::size_t People::from_download(const Partner& person, Naming naming, std::string_view team) {
    std::optional<std::size_t> student = line_with_id(person, team);
    if (student) {
        check_name_on_roster(person, naming, *student);
    }
    const bool roster_says_the_row = student && !tables_.roster[*student].gradebook_id.empty();
    if (roster_says_the_row) {
        check_given_row(person, *student);
    }
    const bool is_sought_by_name = !student && naming == Naming::name_only;
    const std::optional<std::size_t> row = roster_says_the_row ? std::nullopt : row_for(person, naming);
    if (!student && row && row_owners_.contains(*row) && !met_in_download_.contains(row_owners_.at(*row))) {
        student = row_owners_.at(*row);
    }
    if (!student) {
        student = line_by_other_means(person, naming);
    }
    if (!student) {
        student = students_.size();
        students_.emplace_back();
    }

    Student& found = students_[*student];
    if (!met_in_download_.insert(*student).second) {
        throw InputError(
            fmt::format("error: the submissions of {} and {} could be one student's; rename or remove one",
                        found.id, person.id));
    }
    found.id = person.id;
    if (found.name.empty()) {
        found.name = person.name;
    }
    found.keys.insert(id_key(person.id));
    for (const std::string& id : person.other_ids) {
        found.keys.insert(id_key(id));
    }
    if (row && !found.gradebook_row) {
        place_on_row(*student, *row);
    }
    if (row) {
        check_name_on_row(person.name, naming, *row, "the download",
                          "give the student's id and gradebook_id in a roster");
    }
    const bool is_in_a_group = *student < tables_.roster.size() && !tables_.roster[*student].group.empty();
    if (row && naming == Naming::id_only && !is_in_a_group &&
        !could_be_run_together(person.name, tables_.gradebook->rows()[*row].name)) {
        strangers_.push_back({.name = person.name, .row = *row});
    }
    if (is_sought_by_name) {
        sought_by_name_.push_back(*student);
    }
    const bool has_namesakes = naming == Naming::name_only && !rows_.called(person.name).empty();
    if (has_namesakes && !found.gradebook_row && !roster_says_the_row) {
        found.findings.hold(
            Finding::Kind::identity,
            fmt::format("more than one student is called {}; add a roster line with the id {} and "
                        "their gradebook_id",
                        quote(person.name), person.id),
            Finding::Audience::staff);
    }
    return *student;
}

std::size_t People::from_gradebook(std::size_t row) {
    if (!row_owners_.contains(row)) {
        const GradebookRow& cells = tables_.gradebook->rows()[row];
        students_.push_back(
            {.id = cells.id.empty() ? cells.other_ids.front() : cells.id, .name = cells.name});
        place_on_row(students_.size() - 1, row);
    }
    return row_owners_.at(row);
}

void People::finish(std::vector<std::string>& notes) {
    list_strangers(notes);
    check_names_are_legible();
    if (roster_errors_) {
        roster_errors_->raise();
    }
    if (gradebook_errors_) {
        gradebook_errors_->raise();
    }
}

} // namespace usbox
