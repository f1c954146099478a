#pragma once

// The harness's messages are written for staff. These put them in words that a beginner knows.

#include "reports/feedback_allowed.hpp"

namespace usbox {

// Replaces the harness's terms, such as "stdout" and "SIGSEGV". What follows the first quotation mark or
// colon is a program's or a checker's own text, and stays as it is, but for a closing word on how the run
// ended.
std::string plain_words(std::string_view message);

// The call that a test made, as its message begins with it. Empty if the test is not a call.
std::string_view call_in(const ShownTest& test);
// The rest of that message.
std::string_view without_call(const ShownTest& test);

// What became of a test that is not simply passed, as a sentence.
std::string outcome_of(const ShownTest& test, bool has_score);

// "main.c:14: index 100 is outside v[100]"
std::string to_string(const Mistake& mistake);

} // namespace usbox
