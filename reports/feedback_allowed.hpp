#pragma once

// All that a student may be told. These types are filled member by member and hold no result, build or
// finding whole, so whatever is added to those later stays hidden until it is named here.

#include "harness/model/result.hpp"

namespace usbox {

struct ShownTest {
    // Of any test.
    std::string name;
    Status status = Status::skipped;
    std::optional<Verdict> verdict;
    Points points;
    Points max_points;
    Points stake;
    Points deduction;
    Counting counting = Counting::regular;
    bool hidden = false;
    Release release = Release::now;
    bool counts = true;
    bool is_partly_right = false; // A judge accepted it, for less than its points.
    bool could_not_call = false;  // The program built, but the test's calls did not build with it.
    bool is_check = false;        // A command looked at the work, and ended by saying that it fails.
    std::string instructors_hint;

    // Only of an open test that was judged, and that did not pass or is partly right.
    std::string description;
    std::string message;
    std::string likely_cause;
    std::optional<Mistake> mistake;
    std::optional<Exit> exit;
    std::optional<Question> question; // A test framework's case has none, unless the whole run failed.
    std::optional<Diff> diff;
    std::string details;
    std::string output;
    std::string errors;
};

struct ShownBuild {
    std::string program;
    bool has_failed = false;
    Mistake mistake; // If it has failed.
    std::string hint;
    std::string log;
};

struct ShownWork {
    std::string suite;
    std::string id;
    std::string name;
    std::optional<double> score;
    std::optional<double> raw_score;
    double penalty = 0;
    double adjustment = 0;
    double max_score = 0;
    bool is_set_by_staff = false;
    bool complete = true;
    std::vector<std::string> reviews; // Why there is no score.
    std::vector<std::string> notes;
    std::vector<ShownBuild> builds;
    std::vector<ShownTest> tests;
    std::vector<ShownTest> marks; // The manual entries, with each comment as the message.
};

// `sheet` need not be one of the report's, unless it shares a group member's work.
ShownWork allowed_of(const Report& report, const Sheet& sheet);

} // namespace usbox
