#pragma once

// What a student is told, in the order in which to tell it. The text, the page and Gradescope's results are
// renderings of a Feedback, which is made only from what feedback_allowed.hpp lets through.

#include "harness/model/result.hpp"

namespace usbox {

// One labelled piece of an account.
struct Passage {
    enum class Kind : std::uint8_t {
        advice,   // What to change.
        remark,   // Any other prose.
        verbatim, // Its lines and spaces matter.
        diff,
    };

    Kind kind = Kind::remark;
    std::string label;
    std::string text;
    std::optional<Diff> diff;
};

struct TestAccount {
    std::string name;
    Status status = Status::skipped; // One that is only partly right has failed.
    std::string mark;                // "passed", "partly right", "not run"
    bool hidden = false;
    Release release = Release::now;
    double points = 0; // Negative for a penalty that was taken.
    double max_points = 0;
    std::string score; // "2 of 5". Empty where that would mislead.
    std::string remark;
    std::vector<Passage> passages;
};

// Tests that have one cause. The first tells it, and the others add only what is their own.
struct Problem {
    std::string heading;
    std::vector<Passage> passages; // A build's, which belong to no one test.
    std::vector<TestAccount> tests;
};

// One step of the sum that gives a score.
struct SumLine {
    std::string label;
    std::string amount; // "8 of 10", "+2", "-1.5"
};

struct Feedback {
    std::string title;
    bool has_score = false;
    bool is_partial = false;  // Some results are not released.
    std::string score;        // As a sentence.
    std::string tally;        // "3 of 5 tests passed."
    std::string fix_first;    // Empty if there is nothing that the student could fix.
    std::vector<SumLine> sum; // It ends with the score.
    std::vector<Passage> notes;
    std::vector<TestAccount> marks; // The entries that staff mark by hand.
    std::vector<Problem> problems;
    std::vector<TestAccount> passes;
    std::vector<Passage> warnings; // Of builds that stopped no test.
};

// `sheet` need not be one of the report's, unless it shares a group member's work.
Feedback feedback_for(const Report& report, const Sheet& sheet);
// The same at another stage than the one that the report has reached.
Feedback feedback_for(const Report& report, const Sheet& sheet, Release stage);

} // namespace usbox
