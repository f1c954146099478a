#include "tests/unit/sample_reports.hpp"

namespace usbox::testing {

using namespace std::chrono_literals;

Report sample_run() {
    const TestResult good{{.name = "good",
                           .status = Status::passed,
                           .verdict = Verdict::ok,
                           .exit = Exited{0},
                           .usage = {.wall = 2ms}},
                          {10, 3},
                          {10, 3}};
    const TestResult bad{{.name = "bad",
                          .status = Status::failed,
                          .verdict = Verdict::runtime_error,
                          .exit = Signalled{11},
                          .message = "ended with SIGSEGV",
                          .errors = "oops\n"},
                         {},
                         {20, 3}};
    const DiffRow row{.expected = DiffLine{1, "Y", "es"}, .actual = DiffLine{1, "Y", "ES"}};
    const Explanation why{
        .hint = "only letter case differs", .diff = Diff{"stdout", 1, 2, {row}}, .answer = 7};
    const TestResult close{{.name = "data/07",
                            .status = Status::failed,
                            .verdict = Verdict::wrong_answer,
                            .message = R"(stdout line 1: expected "Yes", got "YES")",
                            .output = "YES\n",
                            .explanation = std::make_shared<Explanation>(why)}};
    return {.suite = "demo",
            .entries = {"all"},
            .entry_lines = {3},
            .scored = true,
            .modes = Modes{},
            .elapsed = 1500ms,
            .sheets = {{.tests = {good, bad, close}, .grade = {.score = 3.33, .max_score = 10}}}};
}

Report sample_class() {
    Report report = sample_run();
    report.kind = Report::Kind::grade;
    report.sheets[0].tests.erase(report.sheets[0].tests.begin() + 1);
    report.sheets.resize(10, report.sheets[0]);
    for (std::size_t index = 0; index < report.sheets.size(); ++index) {
        report.sheets[index].id = std::to_string(index);
        report.sheets[index].name = "Student " + std::to_string(index);
    }
    report.sheets[0].tests[1] = {{.name = "data/07", .status = Status::passed, .verdict = Verdict::ok}};
    report.sheets[0].grade.score = 10;
    report.sheets[9].tests = {{{.name = "good"}}, {{.name = "data/07"}}};
    report.sheets[9].grade.score.reset();
    report.sheets[9].findings.hold(Finding::Kind::files, "two files could be main.c");
    return report;
}

} // namespace usbox::testing
