#pragma once

// What a student is told. Everything that they see is made from a Feedback, which holds nothing secret.

#include "harness/model/result.hpp"

namespace usbox {

struct Feedback {
    std::string suite;
    std::string id;
    std::string name;
    Grade grade;
    bool complete = true;
    Findings findings;
    std::vector<BuildResult> builds;
    std::vector<TestResult> tests;
};

// `work` is the sheet that holds the tests: `sheet` itself, or a group member's.
Feedback feedback_for(std::string_view suite, const Sheet& sheet, const Sheet& work);

std::string title_of(const Feedback& feedback);
std::string score_line(const Feedback& feedback);
// The reviews, the notes and the builds' messages.
std::string notes_of(const Feedback& feedback);
// What happened in one test, and why.
std::string account_of(const TestResult& result);

std::string feedback_text(const Feedback& feedback);

} // namespace usbox
