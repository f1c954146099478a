#pragma once

#include "reports/feedback.hpp"

namespace usbox {

std::string feedback_text(const Feedback& feedback);

// For a platform that lists the tests itself: all that belongs to no one test, and then each test by itself.
// Failures come first, then passes, then the tests that were not judged.
std::string overview_text(const Feedback& feedback);
struct ListedTest {
    const TestAccount* test = nullptr;
    std::string text;
};
std::vector<ListedTest> listed_tests(const Feedback& feedback);

} // namespace usbox
