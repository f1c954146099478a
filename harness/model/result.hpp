#pragma once

// What reporters are told. Every string but a name is already visible text (see text/strings.hpp).

#include "harness/model/counting.hpp"
#include "harness/model/evidence.hpp"
#include "harness/model/modes.hpp"
#include "harness/model/release.hpp"
#include "harness/model/test_code.hpp"

namespace usbox {

// How a result compares with the same test's in a baseline.
enum class Change : std::uint8_t { same, added, fixed, worse };
constexpr auto names_of(Change /*tag*/) {
    return name_list("same", "new", "fixed", "worse");
}

// A test's evidence, with what the rubric makes of it.
struct TestResult : TestEvidence {
    Points points;
    Points max_points; // Its part of the suite's maximum.
    Points stake;      // The most that it can earn or cost, if it is extra, a penalty or manual.
    Points deduction;  // What a penalty takes off.
    Counting counting = Counting::regular;
    bool is_manual = false;
    std::optional<Change> change; // Empty without a baseline.

    // It failed, but no worse than in the baseline.
    [[nodiscard]] bool fails_as_before() const { return status == Status::failed && change == Change::same; }
};

struct LateDays {
    int used = 0;
    int left = 0;
};

// Each is exact until it is rounded, once, to two decimals.
struct Grade {
    std::optional<double> score;        // Empty while it needs review.
    std::optional<double> raw_score;    // Before lateness, and before any override.
    double penalty = 0;                 // For lateness.
    double max_score = 0;               // Also 0 if scores have no bound.
    std::optional<double> scaled_score; // Out of the gradebook's points possible.
    double extra = 0;                   // Of the raw score, what extra entries earned.
    double deductions = 0;              // What penalty entries take off, even if the raw score stops at 0.
    double adjustment = 0;              // That staff add to the score. It may be negative.
    bool is_set_by_staff = false;       // The score does not follow from the results.
    bool awaits_marks = false;          // Only missing marks keep the raw score blank.
    std::optional<LateDays> late_days;  // Only if the roster has that column.
};

// One thing that is promised of a package's example submission. Cases are places in Sheet::tests.
struct PromiseTerm {
    std::string words;  // Such as "It gives a wrong answer on at least one case".
    std::string breach; // What happened instead. Empty if it was kept, or if the example was not judged.
    std::vector<std::size_t> broken_by;
    std::vector<std::size_t> fulfilled_by; // The cases that catch the submission, as promised.

    [[nodiscard]] bool is_kept() const { return breach.empty(); }
};

// How an example submission of a package compares with what its folder promises.
struct PromiseKept {
    Status status = Status::skipped;
    std::string promised;
    std::string actual;
    std::optional<Duration> slowest; // CPU time. Empty if it was ended at a time limit.
    Duration time_limit{};           // Also in each result's allowance.
    std::vector<PromiseTerm> terms;
};

// One submission's results. A suite that is only run has one sheet, with no id.
struct Sheet {
    std::string id;
    std::string name;
    std::vector<SubmittedFile> files;
    Findings findings;
    bool complete = true; // False if it stopped before every selected test had its turn.
    std::vector<BuildResult> builds;
    std::vector<TestResult> tests;          // In suite order.
    std::optional<std::size_t> shared_from; // The group member's sheet that holds its tests.
    // The results of a class's manual entries, with each comment as the message. One without a mark is
    // skipped. They are apart from `tests`, since each member of a group may have their own.
    std::vector<TestResult> marks;
    std::string group; // As a row of the marks or the overrides names it. Empty for one who works alone.
    Grade grade;
    std::optional<PromiseKept> promise;
    std::string lms_folder; // Its feedback's, in feedback.zip. Empty if it does not go back that way.

    [[nodiscard]] std::size_t count(Status status) const;
    // "ID (NAME)"
    [[nodiscard]] std::string label() const { return name.empty() ? id : id + " (" + name + ")"; }
};

// What is the same in one test for every submission.
struct TestInfo {
    bool has_relative_limits = false;
    std::string description;
    std::string hint;                 // The instructor's, for those who fail.
    std::optional<std::string> input; // Both ends of its stdin. Kept only where there are many submissions.
    bool is_check = false;            // A command that passes by its exit code, and prints what it found.
};

struct CsvRow {
    std::vector<std::string> cells;
    std::string subject; // Whom its id names: a Sheet::id or a Sheet::group.
};

// A table of staff's, as it was given.
struct CsvLayout {
    std::vector<std::string> columns; // In lower case, with letters and digits only.
    char separator = ',';
    std::vector<std::string> headings;
    std::vector<CsvRow> rows;
};

struct Audit; // In audit.hpp.

struct Report {
    // Whose the sheets are: the suite's own, a class's, or those of a package's example submissions.
    enum class Kind : std::uint8_t { run, grade, verify };
    friend constexpr std::array<std::string_view, 3> names_of(Kind /*tag*/) {
        return {"run", "grade", "verify"};
    }

    std::string suite;
    std::string file; // Of the suite, as the user named it.
    std::vector<std::string> entries;
    std::vector<std::size_t> entry_lines;
    std::vector<Release> entry_releases; // Empty in a record that an earlier version stored.
    Release released = Release::now;     // Feedback leaves out the entries that come later.
    std::vector<TestInfo> test_info;     // By the test's place. It ends after the last test that has any.
    TestCode test_code;
    // What generated tests say of the fixed ones. Null unless a class was graded with some.
    std::shared_ptr<const Audit> audit;
    std::string replay;   // The start of a shell command that reruns one test.
    bool partial = false; // Only some tests or submissions were selected.
    bool scored = false;  // Whether the suite assigns points itself.
    Kind kind = Kind::run;
    std::optional<Modes> modes; // Empty if the host has no sandbox to give.
    std::chrono::system_clock::time_point started;
    Duration elapsed{};
    std::vector<std::string> notes; // For staff.
    std::vector<Sheet> sheets;
    std::vector<std::string> vanished; // Tests that the baseline has, and this run should have had.
    CsvLayout overrides;               // It has no columns unless the grades were settled with such a file.
    CsvLayout marks;                   // The same.

    [[nodiscard]] bool complete() const;
    [[nodiscard]] std::size_t count(Status status) const;
    [[nodiscard]] const TestInfo& info_of(const TestEvidence& result) const;
    // The sheet that holds the tests behind a sheet's grade.
    [[nodiscard]] const Sheet& work_of(const Sheet& sheet) const {
        // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): it is one of `sheets`, never a temporary
        return sheet.shared_from ? sheets[*sheet.shared_from] : sheet;
    }
};

// The whole command that reruns a test. Empty if there is none.
std::string replay_command(const Report& report, const Sheet& sheet, const TestResult& result);
// What follows Report::replay in that command, each with a space before it.
std::string submission_option(const Sheet& sheet);
std::string test_option(const TestResult& result);

// The points of each entry's results together, or nothing for one that could not be judged.
struct Subtotal {
    std::optional<double> points;
    double max_points = 0;
    std::span<const TestResult> results;
    double deduction = 0;
};
std::vector<Subtotal> subtotals(const Sheet& sheet);

} // namespace usbox
