#pragma once

// A class under its terms: who everyone is, known before anything runs, and their grades afterwards.
// It reads no file and starts no process.

#include "harness/course/gradebook.hpp"
#include "harness/course/grades.hpp"
#include "harness/course/student.hpp"
#include "harness/course/terms.hpp"

#include <optional>
#include <span>
#include <string>

namespace usbox {

class Settlement {
public:
    // Reads the tables and resolves the students. Throws InputError for a contradiction.
    Settlement(const Terms& terms, std::span<const Origin> submissions, std::string_view suite);

    [[nodiscard]] const Enrolment& enrolment() const { return enrolment_; }
    [[nodiscard]] std::span<const Override> overrides() const { return overrides_; }
    // The submission that an id stands for: a submission's own, or any of a student's.
    [[nodiscard]] std::optional<std::size_t> find_submission(std::string_view id) const;

    // Each throws InputError: if the gradebook's column may be another assignment's; if that column or an
    // override does not fit the suite's maximum; and about the row of an override that cannot take effect.
    void check_column(std::string_view suite) const;
    void check_maximum(Sheet any) const; // Any sheet of the whole suite, before it is settled.
    [[noreturn]] void refuse(const Override& ruling, const std::string& reason) const;

    // `report` has a sheet for each submission. Returns the text of gradebook.csv, if there is one.
    std::optional<std::string> settle(Report& report) const;
    // `report` has a sheet for each of `submissions` only, so no group shares a grade.
    void settle_part(std::span<const std::size_t> submissions, Report& report) const;

private:
    void check_gradebook_is_reached() const;
    void read_staff_tables(const Terms& terms);
    // Readies a report for its grades.
    void prepare(Report& report) const;
    std::string fill_gradebook(const std::map<std::size_t, std::size_t>& student_sheets,
                               Report& report) const;

    bool holds_if_suspect_;
    bool has_starter_;
    std::vector<std::string> own_files_;
    GradingPolicy policy_;
    std::optional<Gradebook> gradebook_;
    std::optional<Table> overrides_table_;
    std::vector<Override> overrides_;
    CsvLayout given_overrides_;
    CsvLayout given_marks_;
    Enrolment enrolment_;
};

} // namespace usbox
