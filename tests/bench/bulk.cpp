// What a large class costs beside its runs.

#include "harness/os/file.hpp"
#include "reports/csv.hpp"
#include "reports/feedback_text.hpp"
#include "reports/html/feedback_page.hpp"
#include "reports/html/report_page.hpp"
#include "reports/json.hpp"
#include "reports/junit.hpp"
#include "tests/bench/benchmarks.hpp"

#include <random>

#include <unistd.h>

namespace usbox::bench {
namespace {

// A fifth of the results fail, half of those in a way that others share.
Report made_up_class(int students, int tests) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the same class each time
    Report report{.suite = "made up",
                  .entries = {"data"},
                  .entry_lines = {1},
                  .replay = "usbox-harness grade",
                  .kind = Report::Kind::grade};
    for (int student = 0; student < students; ++student) {
        Sheet& sheet = report.sheets.emplace_back(Sheet{.id = std::to_string(student)});
        for (int test = 0; test < tests; ++test) {
            TestResult& result =
                sheet.tests.emplace_back(TestResult{{.name = fmt::format("data/{}", test),
                                                     .status = Status::passed,
                                                     .verdict = Verdict::ok,
                                                     .usage = {.wall = Duration(random() % 90'000'000),
                                                               .cpu = Duration(random() % 80'000'000),
                                                               .memory = mebibytes(2)}},
                                                    {1},
                                                    {1}});
            if (random() % 5 == 0) {
                const std::uint64_t answer = random() % 2 == 0 ? 1 : random();
                const DiffRow row{.expected = DiffLine{1, "", "42"},
                                  .actual = DiffLine{1, "", std::to_string(answer)}};
                result.status = Status::failed;
                result.verdict = Verdict::wrong_answer;
                result.output = fmt::format("{}\n", answer);
                result.message = fmt::format(R"(stdout line 1: expected "42", got "{}")", answer);
                result.explanation = std::make_shared<Explanation>(
                    Explanation{.diff = Diff{"stdout", 1, 1, {row}}, .answer = answer});
            }
        }
        sheet.grade = {.score = static_cast<double>(sheet.count(Status::passed)),
                       .max_score = static_cast<double>(tests)};
        sheet.grade.raw_score = sheet.grade.score;
    }
    return report;
}

std::string all_feedback(const Report& report) {
    std::string text;
    for (const Sheet& sheet : report.sheets) {
        const Feedback feedback = feedback_for(report, sheet);
        text += feedback_text(feedback) + html::feedback_page(feedback);
    }
    return text;
}

void take_screenshot(const fs::path& page) {
    Words command{"chromium",
                  "--headless",
                  "--disable-gpu",
                  "--disable-quic",
                  "--no-first-run",
                  "--disable-background-networking",
                  "--disable-component-update",
                  "--disable-sync",
                  "--user-data-dir=" + (page.parent_path() / "profile").native(),
                  "--screenshot=" + page.native() + ".png",
                  page};
    if (::geteuid() == 0) {
        command.emplace_back("--no-sandbox");
    }
    run(command);
}

} // namespace

void time_reports(const fs::path& folder, int students) {
    constexpr int tests = 50;
    const Report small = made_up_class(students / 10, tests);
    const Report large = made_up_class(students, tests);
    fmt::print("| {} tests | {} students, ms | {} students, ms | Ratio | Size |\n|---|---|---|---|---|\n",
               tests, students / 10, students);
    const auto row = [&](const char* name, const std::function<std::string(const Report&)>& writer) {
        Bytes size;
        const auto [less, more] = race(3, [&] { writer(small); }, [&] { size = {writer(large).size()}; });
        fmt::print("| {} | {:.1f} | {:.1f} | {:.1f} | {} |\n", name, 1000 * less, 1000 * more, more / less,
                   to_string(size));
    };
    row("`results.json`", results_json);
    row("`junit.xml`", [](const Report& report) { return junit_xml({&report, 1}); });
    row("`report.html`", [](const Report& report) { return html::report_page(report); });
    row("`grades.csv`", grades_csv);
    row("`feedback/`", all_feedback);

    write(folder / "blank.html", "<p>");
    write(folder / "report.html", html::report_page(large));
    const auto [blank, full] = race(
        3, [&] { take_screenshot(folder / "blank.html"); }, [&] { take_screenshot(folder / "report.html"); });
    fmt::print("\nChromium starts and draws that report in {:.2f} s, and a blank page in {:.2f} s.\n", full,
               blank);
}

void time_intake(const fs::path& folder, int students) {
    write(folder / "suite.yaml",
          "programs: {p: {submission: [main.c, list.c, list.h]}}\ntests: [{name: t, program: p}]\n");
    fs::create_directories(folder / "download");
    for (int student = 0; student < students; ++student) {
        for (const char* name : {"main.c", "list.c", "list.h"}) {
            std::string source;
            for (int line = 0; line < 200; ++line) {
                source += fmt::format("int value{} = {};\n", line, line * student);
            }
            write(folder / fmt::format("download/student_{0}_9{0}_{1}", 1000 + student, name), source);
        }
    }
    run({"bsdtar", "-acf", folder / "class.zip", "-C", folder / "download", "."});
    const auto [theirs, ours] = race(
        5,
        [&] {
            fs::create_directory(folder / "unpacked");
            run({"bsdtar", "-xf", folder / "class.zip", "-C", folder / "unpacked"});
            fs::remove_all(folder / "unpacked");
        },
        [&] {
            run({built("usbox-harness"), "grade", folder / "suite.yaml", folder / "class.zip", "--list"});
        });
    fmt::print("| Students | `bsdtar -x` and removal, ms | `grade --list` | Ratio |\n|---|---|---|---|\n| {} "
               "| {:.0f} | {:.0f} | {:.2f} |\n",
               students, 1000 * theirs, 1000 * ours, ours / theirs);
}

void time_merge(const fs::path& folder, int count) {
    fmt::print("| Results in four shards | `merge`, ms | µs each |\n|---|---|---|\n");
    for (const int cases : {count / 10, count}) {
        write_cases(folder, cases);
        Words merge{built("usbox-harness"), "merge", "--out", folder / "whole"};
        for (const std::string shard : {"1", "2", "3", "4"}) {
            run(harness(folder,
                        {"--shard", shard + "/4", "--out", merge.emplace_back(folder / ("part" + shard))}));
        }
        const double seconds = race(3, [] {}, [&] { run(merge); }).second;
        fmt::print("| {} | {:.0f} | {:.1f} |\n", cases, 1000 * seconds, 1e6 * seconds / cases);
    }
}

} // namespace usbox::bench
