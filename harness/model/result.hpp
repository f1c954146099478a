#pragma once

// What reporters are told. Every string but a name is already visible text (see text.hpp).

#include "harness/model/modes.hpp"
#include "harness/model/outcome.hpp"
#include "harness/model/points.hpp"
#include "harness/model/verdict.hpp"

#include <vector>

namespace usbox {

struct TestResult {
    std::string name;
    std::size_t entry = 0; // In Report::entries.
    Status status = Status::skipped;
    std::optional<Verdict> verdict; // Empty if it was skipped.
    std::optional<Exit> exit;
    Usage usage;
    Points points;
    Points max_points;
    bool hidden = false;
    bool counts = true;  // False if the suite, or its test framework, skips it for everyone.
    std::string message; // One line.

    // Kept only for a test that did not pass.
    std::string details; // A compiler's, sanitizer's or test framework's own words.
    std::string output;
    std::string errors;

    [[nodiscard]] bool falls_short() const { return counts && status != Status::passed; }
};

struct BuildResult {
    std::string program;
    Verdict verdict = Verdict::ok; // Or build_error, or harness_error.
    bool cached = false;
    bool hidden = false; // Only hidden tests use it.
    Duration wall{};
    std::string message;
    std::string log; // What the build printed, warnings included.
};

// Each is exact until it is rounded, once, to two decimals.
struct Grade {
    std::optional<double> score;     // Empty while it needs review.
    std::optional<double> raw_score; // Before the penalty, and before any override.
    double penalty = 0;
    double max_score = 0;
    std::optional<double> scaled_score; // Out of the gradebook's points possible.
};

// One submission's results. A suite that is only run has one sheet, with no id.
struct Sheet {
    std::string id;
    std::string name;
    std::string gradebook_id;
    std::vector<std::string> notes;   // The student sees these, and the reviews.
    std::vector<std::string> reviews; // Why staff must look, until an override settles it.
    bool complete = true;             // False if it stopped before every selected test had its turn.
    std::vector<BuildResult> builds;
    std::vector<TestResult> tests;          // In suite order.
    std::optional<std::size_t> shared_from; // The group member's sheet that holds its tests.
    Grade grade;

    [[nodiscard]] std::size_t count(Status status) const;
};

struct Report {
    std::string suite;
    std::vector<std::string> entries;
    bool scored = false;        // Whether the suite assigns points itself.
    bool graded = false;        // Whether the sheets are a class's.
    std::optional<Modes> modes; // Empty if the host has no sandbox to give.
    std::chrono::system_clock::time_point started;
    Duration elapsed{};
    std::vector<std::string> notes; // For staff.
    std::vector<Sheet> sheets;

    [[nodiscard]] bool complete() const;
    [[nodiscard]] std::size_t count(Status status) const;
    // The sheet that holds the tests behind a sheet's grade.
    [[nodiscard]] const Sheet& work_of(const Sheet& sheet) const {
        return sheet.shared_from ? sheets[*sheet.shared_from] : sheet;
    }
};

// The points of each entry's results together, or nothing for one that could not be judged.
struct Subtotal {
    std::optional<double> points;
    double max_points = 0;
    std::span<const TestResult> results;
};
std::vector<Subtotal> subtotals(const Sheet& sheet);

} // namespace usbox
