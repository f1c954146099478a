#include "harness/os/split.hpp"
#include "harness/text/strings.hpp"
#include "reports/summary.hpp"
#include "reports/terminal.hpp"
#include "tests/unit/sample_reports.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

std::string shown(const Report& report, const TerminalStyle& style) {
    std::string text;
    TerminalReporter terminal([&](std::string_view more) { text += more; }, style);
    terminal(SuiteStarted{.suite = report.suite, .tests = 3, .workers = 1, .longest_name = 7});
    for (const TestEvidence& result : report.sheets[0].tests) {
        terminal(TestFinished{.results = {&result, 1}});
    }
    terminal(SuiteFinished{report});
    return text;
}

TEST(Terminal, APipeGetsPlainLinesAndTheFailuresAgain) {
    EXPECT_EQ(shown(sample_run(), {}),
              R"( Running demo: 3 tests on 1 worker (namespaces isolation, cgroup2 accounting, cold starts)
    PASS [  0.002s] good
    FAIL [  0.000s] bad      runtime_error: ended with SIGSEGV
    FAIL [  0.000s] data/07  wrong_answer: stdout line 1: expected "Yes", got "YES"

    FAIL [  0.000s] bad  runtime_error
         ended with SIGSEGV
         stderr:
         | oops

    FAIL [  0.000s] data/07  wrong_answer
         stdout line 1: expected "Yes", got "YES"
    hint only letter case differs
         stdout, line 1, column 2 (- expected, + got)
         - 1 | Yes
         + 1 | YES
             |  ^

 Summary [  1.500s] 3 tests: 1 passed, 2 failed; 3.33 of 10 points
)");
}

TEST(Terminal, NoLineIsWiderThanSixtyColumns) {
    Report report = sample_run();
    report.sheets[0].tests[1].name = std::string(70, 'n');
    report.sheets[0].tests[1].errors = "広い広い広い広い広い広い広い広い広い広い広い広い広い広い広い広い\n";
    const std::string text = shown(report, {.width = 60});
    for (const std::string_view line : os::split(text, '\n')) {
        EXPECT_LE(fit(line).columns, 60) << line;
    }
    EXPECT_THAT(text, HasSubstr(R"(
    FAIL [  0.000s] data/07  wrong_answer: stdout line 1:
         expected "Yes", got "YES"
)"));
}

TEST(Terminal, WhatIsRunningAndTheTimeLeftStandUnderTheBarAndAreErased) {
    std::string last;
    Clock::time_point now;
    TerminalReporter terminal([&](std::string_view text) { last = text; }, {.interactive = true, .width = 60},
                              [&] { return now; });
    terminal(SuiteStarted{.suite = "demo", .tests = 4, .workers = 3});
    terminal(WorkerBusy{.worker = 1, .name = "slow\x1b"});
    now += 20s;
    const TestEvidence failure = sample_run().sheets[0].tests[1];
    terminal(TestFinished{.results = {&failure, 1}});
    terminal(WorkerBusy{.worker = 0, .name = std::string(60, 'n')});
    now += 1500ms;
    terminal.refresh(60);
    EXPECT_EQ(last, "\r\x1b[3A\x1b[J"
                    R"( Testing [============                                    ]
         1/4 tests, 1 failed, about 1m 05s left
         [   21.5s] slow\x1b
         [    1.5s] nnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnnn...
)");
    terminal.erase_progress();
    EXPECT_EQ(last, "\r\x1b[4A\x1b[J");
}

TEST(Terminal, AClassGetsAHistogramItsCommonFailuresAndItsReviews) {
    EXPECT_EQ(summary_text({.width = 60}, sample_class()), R"(
  Scores  0 to 2 | 0
          2 to 4 |######## 8
          4 to 6 | 0
          6 to 8 | 0
         8 to 10 |# 1
 Suspect data/07: 1 of 9 pass
  Common 8 students print this same wrong answer on data/07
         stdout line 1: expected "Yes", got "YES"; only
         letter case differs
  REVIEW 9 (Student 9): two files could be main.c
    Next do as each review says, or give the student a score
         in a CSV with the columns id and score; then grade
         again with --overrides FILE --reuse

 Summary [  1.500s] 10 students: 9 graded, 1 to review;
         median 3.33 of 10
)");
}

} // namespace
} // namespace usbox::testing
