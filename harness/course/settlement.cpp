#include "harness/course/settlement.hpp"

#include "harness/course/apply_overrides.hpp"
#include "harness/course/class_times.hpp"
#include "harness/course/copies.hpp"
#include "harness/course/enrol.hpp"
#include "harness/course/hand_back.hpp"
#include "harness/course/identity.hpp"
#include "harness/course/marks.hpp"
#include "harness/course/roster.hpp"
#include "harness/course/staff_cells.hpp"
#include "harness/course/suspect_tests.hpp"
#include "harness/model/sum.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

namespace usbox {
namespace {

ExpectedIds expected_ids(std::span<const Origin> submissions, std::span<const RosterLine> roster) {
    std::set<std::string> keys;
    for (const Origin& origin : submissions) {
        keys.insert(id_key(origin.id));
        for (const Partner& partner : origin.partners) {
            keys.insert(id_key(partner.id));
        }
    }
    for (const RosterLine& line : roster) {
        keys.erase(id_key(line.id));
    }
    for (const RosterLine& line : roster) {
        keys.insert(id_key(line.gradebook_id.empty() ? line.id : line.gradebook_id));
    }
    ExpectedIds expected{.all = keys};
    for (const std::string& key : keys) {
        if (key.find('@') != std::string::npos) {
            expected.in_any_column.insert(key);
        }
    }
    for (const RosterLine& line : roster) {
        expected.in_any_column.insert(id_key(line.gradebook_id));
    }
    return expected;
}

// Whether the roster gives them a gradebook_id that is on no row.
bool has_stray_gradebook_id(const Student& student) {
    return !student.gradebook_row && !student.gradebook_keys.empty();
}

CsvLayout layout_of(const Table& table, const Subjects& subjects) {
    CsvLayout layout{.separator = table.separator()};
    for (const Cell& heading : table.header()) {
        layout.columns.push_back(squeezed(heading.text));
        layout.headings.push_back(text_in(heading));
    }
    for (const Row& row : table.rows()) {
        const Subject subject =
            subjects.find(line_called(table, row, "id").text, line_called(table, row, "name").text);
        CsvRow& given = layout.rows.emplace_back(CsvRow{.subject = subjects.id_of(subject)});
        for (const Cell& cell : std::span(row).first(layout.columns.size())) {
            given.cells.push_back(text_in(cell));
        }
    }
    return layout;
}

} // namespace

Settlement::Settlement(const Terms& terms, std::span<const Origin> submissions, std::string_view suite)
    : holds_if_suspect_(terms.holds_if_suspect), has_starter_(terms.has_starter), own_files_(terms.own_files),
      policy_{.due = terms.due,
              .late = terms.late.value_or(LatePolicy{}),
              .manual_entries = terms.manual_entries} {
    ClassTables tables;
    std::optional<Table> roster_table;
    std::vector<RosterLine> roster;
    if (terms.roster) {
        tables.roster_table = &roster_table.emplace(terms.roster->name, terms.roster->bytes);
        roster = read_roster(*roster_table);
        tables.roster = roster;
    }
    if (terms.gradebook) {
        const Gradebook::Clues clues{.ids = expected_ids(submissions, roster),
                                     .submissions = submissions,
                                     .column = terms.gradebook_column,
                                     .suite = suite};
        tables.gradebook = &gradebook_.emplace(Table(terms.gradebook->name, terms.gradebook->bytes), clues);
    }
    enrolment_ = enrol(submissions, tables);
    if (gradebook_) {
        check_gradebook_is_reached();
    }
    if (gradebook_ && terms.gradebook_scale) {
        policy_.scale_to = gradebook_->points_possible();
        if (!policy_.scale_to) {
            gradebook_->refuse("does not say its points possible, so grades cannot be scaled to them");
        }
    }
    read_staff_tables(terms);
    if (terms.is_all_on_time) {
        policy_.due.reset();
    }
    std::ranges::move(notes_on_times(terms, enrolment_), std::back_inserter(enrolment_.notes));
}

void Settlement::read_staff_tables(const Terms& terms) {
    const Gradebook* gradebook = gradebook_ ? &*gradebook_ : nullptr;
    const Subjects subjects(enrolment_, gradebook);
    for (std::size_t index = 0; index < enrolment_.groups.size(); ++index) {
        enrolment_.groups[index].id = subjects.id_of({.group = index});
    }
    if (terms.overrides) {
        overrides_table_.emplace(terms.overrides->name, terms.overrides->bytes);
        Diagnostics diagnostics = overrides_table_->diagnostics();
        overrides_ = read_overrides(*overrides_table_, terms, diagnostics);
        apply_overrides(overrides_, subjects, gradebook, enrolment_, diagnostics);
        diagnostics.raise();
        given_overrides_ = layout_of(*overrides_table_, subjects);
    }
    check_manual_names(terms.manual_entries);
    if (terms.marks) {
        const Table table(terms.marks->name, terms.marks->bytes);
        Diagnostics diagnostics = table.diagnostics();
        if (terms.manual_entries.empty()) {
            diagnostics.fail(table.header().front().mark,
                             "the suite has no entry with `manual: true` for these marks to fill");
        }
        apply_marks(read_marks(table, terms.manual_entries, diagnostics), subjects, enrolment_, diagnostics);
        diagnostics.raise();
        given_marks_ = layout_of(table, subjects);
    }
}

void Settlement::prepare(Report& report) const {
    report.overrides = given_overrides_;
    report.marks = given_marks_;
    if (!policy_.manual_entries.empty()) {
        std::ranges::for_each(report.sheets, set_manual_results_aside);
    }
}

void Settlement::check_gradebook_is_reached() const {
    const auto is_in_gradebook = [](const Student& student) {
        const bool is_in_class = !student.keys.empty() || student.group;
        return is_in_class && (student.gradebook_row || student.findings.holds_grade());
    };
    if (std::ranges::any_of(enrolment_.students, is_in_gradebook)) {
        return;
    }
    const Table& table = gradebook_->table();
    for (const Student& student : enrolment_.students) {
        if (student.submission && has_stray_gradebook_id(student)) {
            table.diagnostics().fail(
                table.header().front().mark,
                fmt::format(
                    "no column of ids has a gradebook_id of the roster's, such as {}; check that this is "
                    "the right export, and that its ids are in a column called id",
                    quote(*student.gradebook_keys.begin())));
        }
    }
    const Origin& example = enrolment_.handins.front().origin;
    std::string_view next_step = "map them";
    if (example.naming == Origin::Naming::person_or_team) {
        next_step = "use the assignment's offline grading worksheet, or map them";
    } else if (example.naming == Origin::Naming::name_only) {
        next_step = "export the grades with last and first names, or map them";
    }
    table.diagnostics().fail(
        table.header().front().mark,
        fmt::format("no column of ids has a submission's id, such as {}; {} with --roster, "
                    "which has the columns id and gradebook_id",
                    quote(example.id), next_step));
}

std::optional<std::size_t> Settlement::find_submission(std::string_view id) const {
    const std::string key = id_key(id);
    for (std::size_t index = 0; index < enrolment_.handins.size(); ++index) {
        if (id_key(enrolment_.handins[index].origin.id) == key) {
            return index;
        }
    }
    for (const Student& student : enrolment_.students) {
        if (!student.keys.contains(key) && !student.gradebook_keys.contains(key)) {
            continue;
        }
        if (student.submission || !student.group) {
            return student.submission;
        }
        const std::vector<std::size_t> shared = enrolment_.submissions_of(enrolment_.groups[*student.group]);
        if (shared.size() == 1) {
            return shared.front();
        }
    }
    return std::nullopt;
}

void Settlement::check_column(std::string_view suite) const {
    if (gradebook_) {
        gradebook_->check_column_is_for(suite);
    }
}

void Settlement::check_maximum(Sheet any) const {
    if (!policy_.manual_entries.empty()) {
        set_manual_results_aside(any);
    }
    Sum bounds = sum_of(any.tests);
    bounds.add(any.marks);
    const double max_score = rounded(bounds.most);
    const std::optional<Points> possible = gradebook_ ? gradebook_->points_possible() : std::nullopt;
    if (possible && !policy_.scale_to && rounded(*possible) != max_score) {
        gradebook_->refuse(
            fmt::format("is out of {}, but the suite is out of {}; change one, or add --gradebook-scale",
                        rounded(*possible), max_score));
    }
    if (!overrides_table_) {
        return;
    }
    Diagnostics diagnostics = overrides_table_->diagnostics();
    for (const Override& ruling : overrides_) {
        if (ruling.score && rounded(*ruling.score) > rounded(bounds.most + bounds.most_extra)) {
            diagnostics.error(ruling.mark,
                              fmt::format("the score {} is above the suite's maximum; give it out of {}",
                                          rounded(*ruling.score), max_score));
        }
    }
    diagnostics.raise();
}

void Settlement::refuse(const Override& ruling, const std::string& reason) const {
    overrides_table_.value().diagnostics().fail(ruling.mark, reason);
}

std::optional<std::string> Settlement::settle(Report& report) const {
    prepare(report);
    if (holds_if_suspect_) {
        hold_if_suspect(report, own_files_);
    }
    const std::map<std::size_t, std::size_t> student_sheets =
        settle_grades(enrolment_, policy_, report.sheets);
    report.notes.insert(report.notes.end(), enrolment_.notes.begin(), enrolment_.notes.end());
    name_copies(enrolment_, has_starter_, report);
    address_feedback(enrolment_, gradebook_ ? &*gradebook_ : nullptr, student_sheets, report);
    if (!gradebook_) {
        return std::nullopt;
    }
    return fill_gradebook(student_sheets, report);
}

void Settlement::settle_part(std::span<const std::size_t> submissions, Report& report) const {
    prepare(report);
    for (std::size_t index = 0; index < submissions.size(); ++index) {
        settle_alone(enrolment_, policy_, submissions[index], report.sheets[index]);
    }
}

std::string Settlement::fill_gradebook(const std::map<std::size_t, std::size_t>& student_sheets,
                                       Report& report) const {
    Gradebook::Grades grades;
    Gradebook::Comments comments;
    std::vector<std::string> unplaced;
    std::vector<std::string> strays;
    for (const auto& [index, sheet] : student_sheets) {
        const Student& student = enrolment_.students[index];
        if (student.gradebook_row) {
            grades[*student.gradebook_row] = report.sheets[sheet].grade.scaled_score;
            if (report.sheets[sheet].grade.score) {
                comments[*student.gradebook_row] = worksheet_comment(report.sheets[sheet]);
            }
        } else if (has_stray_gradebook_id(student)) {
            strays.push_back(fmt::format("{} as {}", report.sheets[sheet].label(),
                                         quote(*student.gradebook_keys.begin())));
        } else {
            unplaced.push_back(report.sheets[sheet].label());
        }
    }
    std::string text = gradebook_->filled_in(grades, comments, report.notes);
    note_names("graded, but (unless a roster gives their gradebook_id) not in the gradebook", unplaced,
               report.notes);
    note_names("graded, but the gradebook_id that the roster gives them is on no row of the gradebook",
               strays, report.notes);
    return text;
}

} // namespace usbox
