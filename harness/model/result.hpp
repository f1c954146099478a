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
};

struct BuildResult {
    std::string program;
    Verdict verdict = Verdict::ok; // Or build_error, or harness_error.
    bool cached = false;
    Duration wall{};
    std::string message;
    std::string log; // What the build printed, warnings included.
};

struct Report {
    std::string suite;
    bool complete = true;       // False if it stopped before every selected test had its turn.
    bool scored = false;        // Whether the suite assigns points itself.
    std::optional<Modes> modes; // Empty if the host has no sandbox to give.
    std::chrono::system_clock::time_point started;
    Duration elapsed{};
    std::vector<BuildResult> builds;
    std::vector<TestResult> tests; // In suite order.

    [[nodiscard]] std::size_t count(Status status) const;
    // Empty if a harness error or an early stop has left the score unknown.
    [[nodiscard]] std::optional<double> score() const;
    [[nodiscard]] double max_score() const;
};

} // namespace usbox
