#pragma once

// A class that is graded twice: by a plain shell loop with no sandbox, and by the harness.

#include "tests/bench/support.hpp"

namespace usbox::bench {

// Case N gives the numbers N and 7N, and expects their sum. Each test's name ends in its N.
struct Course {
    std::string title;
    int cases = 0;
    Words needs;       // A command that succeeds if the host has the course's tools.
    std::string suite; // The text of suite.yaml.
    std::string file;  // That each student hands in.
    std::string
        source; // Its text, in which SUM stands for the sum of a and b, and ID for the student's number.
    // Runs in the student's folder, and prints the number of each case that passes. $top is the suite's
    // folder, and $cases are the cases' numbers.
    std::string script;
};

// Says so, if the course must be skipped on this host.
bool lacks_tools(const Course& course);
// No two students hand in the same text, and one in ten is wrong on the odd cases.
void write_course(const fs::path& folder, const Course& course, int students);
// Throws unless the harness has given every verdict of those students rightly, in full isolation. Others must
// have met the wall limit on every case.
void check_verdicts(const fs::path& folder, const Course& course, int students, int others = 0);
// Does all that, and prints how many times as fast as the loop the harness is.
void race_course(const fs::path& folder, const Course& course, int students);

} // namespace usbox::bench
