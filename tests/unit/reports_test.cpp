#include "harness/model/text.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "reports/terminal.hpp"
#include "tests/workspace.hpp"

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

Report sample_report() {
    const TestResult good{.name = "good",
                          .status = Status::passed,
                          .verdict = Verdict::ok,
                          .exit = Exited{0},
                          .usage = {.wall = 2ms},
                          .points = {10, 3},
                          .max_points = {10, 3}};
    const TestResult bad{.name = "bad",
                         .status = Status::failed,
                         .verdict = Verdict::runtime_error,
                         .exit = Signalled{11},
                         .max_points = {20, 3},
                         .message = "ended with SIGSEGV",
                         .errors = "oops\n"};
    return {.suite = "demo",
            .entries = {"all"},
            .entry_lines = {3},
            .scored = true,
            .modes = Modes{},
            .elapsed = 1500ms,
            .sheets = {{.tests = {good, bad}, .grade = {.score = 3.33, .max_score = 10}}}};
}

std::string shown(const Report& report, const TerminalStyle& style) {
    std::string text;
    TerminalReporter terminal([&](std::string_view more) { text += more; }, style);
    terminal(SuiteStarted{.suite = report.suite, .tests = 2, .workers = 1});
    for (const TestResult& result : report.sheets[0].tests) {
        terminal(TestFinished{.results = {&result, 1}});
    }
    terminal(SuiteFinished{report});
    return text;
}

TEST(Terminal, APipeGetsPlainLinesAndTheFailuresAgain) {
    EXPECT_EQ(shown(sample_report(), {}),
              R"( Running demo: 2 tests on 1 worker (namespaces isolation, cgroup2 accounting)
    PASS [  0.002s] good
    FAIL [  0.000s] bad: runtime_error: ended with SIGSEGV

    FAIL [  0.000s] bad: runtime_error: ended with SIGSEGV
         stderr:
         | oops

 Summary [  1.500s] 2 tests: 1 passed, 1 failed; 3.33 of 10 points
)");
}

TEST(Terminal, TheBarFitsItsWidthAndIsErased) {
    EXPECT_THAT(shown(sample_report(), {.interactive = true, .width = 40}),
                HasSubstr("\n Testing [==============] 2/2, 1 failed\r\x1b[K\n"));
}

TEST(Json, HoldsEachFieldOfATest) {
    EXPECT_THAT(
        results_json(sample_report()),
        HasSubstr(
            R"({"name":"bad","submission":null,"status":"failed","verdict":"runtime_error","exit_code":null,"signal":"SIGSEGV",)"
            R"("wall_s":0.0,"cpu_s":0.0,"memory_bytes":0,"points":0,"max_points":6.67,"message":"ended with SIGSEGV","reused":false,)"));
}

TEST(Junit, StaysUnderGitLabsLimitWhenThousandsOfTestsFlood) {
    Report report = sample_report();
    report.sheets[0].tests[1].output = report.sheets[0].tests[1].errors = std::string(4096, '&');
    report.sheets[0].tests.resize(3000, report.sheets[0].tests[1]);
    const std::string xml = junit_xml({&report, 1});
    EXPECT_LT(xml.size(), 30'000'000);
    EXPECT_THAT(xml.substr(0, 1000),
                HasSubstr(R"(<failure type="runtime_error" message="ended with SIGSEGV">runtime_error)"));
}

} // namespace
} // namespace usbox::testing
