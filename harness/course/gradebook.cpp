#include "harness/course/gradebook.hpp"

#include "harness/course/gradebook_worksheet.hpp"
#include "harness/course/hand_back.hpp"
#include "harness/course/identity.hpp"
#include "harness/model/names.hpp"
#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace usbox {
namespace {

// What an LMS puts in a cell that waits for a grade.
bool awaits_a_grade(const std::string& text) {
    const bool is_blank = text.find_first_not_of('-') == std::string::npos;
    return is_blank ||
           std::ranges::count(name_list("needsgrading", "needsmarking", "inprogress"), squeezed(text)) > 0;
}

// Blackboard keeps an earlier attempt's grade in brackets: "Needs Grading(8.00)".
std::string earlier_attempts_grade(const std::string& text) {
    static const BytePattern waiting(R"((?P<status>[^(]+)\((?P<grade>[\d.,]+)\))");
    auto parts = waiting.match(text);
    if (!parts || !awaits_a_grade(parts->at("status"))) {
        return {};
    }
    return parts->at("grade");
}

// "3" for "Lab 03", "2.1" for "Lab 2.1", and nothing for "Midterm".
std::string number_in(std::string_view title) {
    static const Pattern number(R"((\d+(?:\.\d+)*)\D*$)");
    return id_key(number.capture(title).value_or(""));
}

} // namespace

Gradebook::Gradebook(Table table, const Clues& clues) : table_(std::move(table)) {
    const IdColumn ids = find_id_column(table_, clues.ids, clues.submissions);
    rows_ = read_rows(table_, ids, clues.submissions);
    column_ = find_grade_column(table_, ids, clues.column, clues.suite);
    if (ids.is_numbered) {
        const WorksheetColumns worksheet = find_worksheet_columns(table_);
        is_moodle_worksheet_ = worksheet.submitted || table_.column("identifier") == ids.index;
        if (worksheet.comments != column_.index) {
            comment_column_ = worksheet.comments;
        }
    }

    matched_by_ = "the ids in " + quote(table_.header()[ids.index].text);
    const bool has_names =
        std::ranges::any_of(rows_, [](const GradebookRow& row) { return !row.name.empty(); });
    if (has_names && std::ranges::count(clues.submissions, Origin::Naming::name_only, &Origin::naming) > 0) {
        matched_by_ = "name, or by a roster and " + matched_by_;
    }
}

const std::string& Gradebook::text_in(std::size_t row) const {
    return table_.rows()[rows_[row].index][column_.index].text;
}

std::optional<Points> Gradebook::grade_in(std::size_t row) const {
    const std::string earlier = earlier_attempts_grade(text_in(row));
    return parse_grouped_number(earlier.empty() ? text_in(row) : earlier, column_.decimal_mark);
}

// Moodle's importer skips a grade that is above the assignment's maximum.
double Gradebook::importable(double grade) const {
    if (is_moodle_worksheet_ && column_.possible) {
        return std::min(grade, rounded(*column_.possible));
    }
    return grade;
}

std::optional<std::string> Gradebook::remark_in(std::size_t row) const {
    if (grade_in(row) || awaits_a_grade(text_in(row))) {
        return std::nullopt;
    }
    return visible_line(text_in(row));
}

void Gradebook::check_column_is_for(std::string_view suite) const {
    if (!column_.is_guessed) {
        return;
    }
    const std::string next_step =
        fmt::format("so it may be another assignment's; if it is for {}, add --gradebook-column={}",
                    quote(suite), shell_word(column_.title));
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        if (!awaits_a_grade(text_in(row))) {
            refuse("is not named like the suite and has grades in it, " + next_step);
        }
    }
    const std::string own_number = number_in(column_.title);
    const std::string suite_number = number_in(suite);
    if (!own_number.empty() && !suite_number.empty() && own_number != suite_number) {
        refuse("has another number than the suite, " + next_step);
    }
}

void Gradebook::refuse(const std::string& reason) const {
    const Cell& header = table_.header()[column_.index];
    table_.diagnostics().fail(header.mark, fmt::format("the column {} {}", quote(header.text), reason));
}

std::string Gradebook::with_comments(std::string bytes, const Comments& comments,
                                     std::vector<std::string>& notes) const {
    if (!comment_column_) {
        return bytes;
    }
    std::map<std::size_t, std::string> texts;
    std::vector<std::string> kept;
    for (const auto& [row, comment] : comments) {
        if (remark_in(row)) {
            continue;
        }
        const std::string& before = table_.rows()[rows_[row].index][*comment_column_].text;
        if (before.empty() || is_worksheet_comment(before)) {
            texts[rows_[row].index] = comment;
        } else {
            kept.push_back(rows_[row].id);
        }
    }
    note_names("with a comment in the worksheet already, which was kept", kept, notes);
    return Table("gradebook.csv", bytes).with_cells(*comment_column_, texts);
}

std::string Gradebook::filled_in(const Grades& grades, const Comments& comments,
                                 std::vector<std::string>& notes) const {
    std::map<std::size_t, std::string> texts;
    std::vector<std::string> absent;
    std::vector<std::string> held;
    std::vector<std::string> remarked;
    std::vector<std::string> replaced;
    std::vector<std::string> locked;
    std::vector<std::string> lowered;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
        const std::string& id = rows_[row].id.empty() ? rows_[row].other_ids.front() : rows_[row].id;
        const auto found = grades.find(row);
        if (found == grades.end()) {
            absent.push_back(id);
            continue;
        }
        const std::optional<double>& earned = found->second;
        if (!earned) {
            held.push_back(id);
            continue;
        }
        if (const auto remark = remark_in(row)) {
            remarked.push_back(fmt::format("{} ({}, not {})", id, *remark, *earned));
            continue;
        }
        const double grade = importable(*earned);
        if (grade < *earned) {
            lowered.push_back(fmt::format("{} (earned {})", id, *earned));
        }
        if (const auto before = grade_in(row); before && rounded(*before) != grade) {
            replaced.push_back(fmt::format("{} (was {}, now {})", id, visible_line(text_in(row)), grade));
        }
        if (rows_[row].is_locked) {
            locked.push_back(id);
        }
        std::string text = fmt::format("{}", grade);
        std::ranges::replace(text, '.', column_.decimal_mark);
        texts[rows_[row].index] = std::move(text);
    }
    notes.push_back(fmt::format("gradebook.csv has {} in the column {}, matched by {}",
                                counted(texts.size(), "grade"), quote(table_.header()[column_.index].text),
                                matched_by_));
    note_names("above the maximum, which Moodle would not import, so the worksheet has the maximum", lowered,
               notes);
    note_names("locked in Moodle, which imports no grade for them until they are unlocked", locked, notes);
    note_names("grades that the gradebook had, and that were replaced", replaced, notes);
    note_names("excused or otherwise marked in the gradebook, so left as they were", remarked, notes);
    note_names("in the gradebook without a submission, so left as they were", absent, notes);
    note_names("waiting for review, so left as they were in the gradebook", held, notes);
    return with_comments(table_.with_cells(column_.index, texts), comments, notes);
}

void note_names(std::string_view meaning, std::span<const std::string> names,
                std::vector<std::string>& notes) {
    if (!names.empty()) {
        notes.push_back(fmt::format("{}: {}", meaning, fmt::join(names, ", ")));
    }
}

} // namespace usbox
