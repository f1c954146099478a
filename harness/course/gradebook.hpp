#pragma once

// An LMS's own export, of which one column is to be filled in. Nothing of the instructor's is lost:
// - a column that was only guessed is refused if it could be another assignment's;
// - a cell with words or signs in it, such as EX or ?, stays;
// - each grade that is replaced by another is listed;
// - a comment that someone wrote in Moodle's worksheet stays.

#include "harness/course/gradebook_column.hpp"
#include "harness/course/gradebook_rows.hpp"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace usbox {

class Gradebook {
public:
    // What is known of the class, by which the export's columns are recognised.
    struct Clues {
        ExpectedIds ids;
        std::span<const Origin> submissions;
        std::optional<std::string> column;
        std::string_view suite;
    };
    // By place in `rows`. Empty for a grade that waits for review.
    using Grades = std::map<std::size_t, std::optional<double>>;
    // By place in `rows`. They hold no quote and no line break.
    using Comments = std::map<std::size_t, std::string>;

    // Throws InputError where it is not sure.
    Gradebook(Table table, const Clues& clues);

    [[nodiscard]] const Table& table() const { return table_; }
    [[nodiscard]] const std::vector<GradebookRow>& rows() const { return rows_; }
    [[nodiscard]] bool is_moodle_worksheet() const { return is_moodle_worksheet_; }
    // Empty if the export does not say.
    [[nodiscard]] std::optional<Points> points_possible() const { return column_.possible; }
    // What a row has in place of a grade, such as EX. Nothing if its cell may be filled.
    [[nodiscard]] std::optional<std::string> remark_in(std::size_t row) const;

    // Each throws InputError about the column to fill: the first, if it may be another assignment's.
    void check_column_is_for(std::string_view suite) const;
    [[noreturn]] void refuse(const std::string& reason) const;

    // The export with each grade in its place, and its comment if there is a column for those.
    // `notes` are told what was replaced, and what was left.
    [[nodiscard]] std::string filled_in(const Grades& grades, const Comments& comments,
                                        std::vector<std::string>& notes) const;

private:
    [[nodiscard]] const std::string& text_in(std::size_t row) const;
    [[nodiscard]] std::optional<Points> grade_in(std::size_t row) const;
    [[nodiscard]] double importable(double grade) const;
    [[nodiscard]] std::string with_comments(std::string bytes, const Comments& comments,
                                            std::vector<std::string>& notes) const;

    Table table_;
    std::vector<GradebookRow> rows_;
    GradeColumn column_;
    bool is_moodle_worksheet_ = false;
    std::optional<std::size_t> comment_column_;
    std::string matched_by_; // In words.
};

// Adds "MEANING: a, b, c" to the notes, unless there are no names.
void note_names(std::string_view meaning, std::span<const std::string> names,
                std::vector<std::string>& notes);

} // namespace usbox
