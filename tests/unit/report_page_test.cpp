#include "harness/intake/next_steps.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/source_texts.hpp"
#include "reports/html/page_budgets.hpp"
#include "reports/html/report_page.hpp"
#include "reports/review_items.hpp"
#include "tests/unit/sample_reports.hpp"

#include <random>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace usbox::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Fate = SubmittedFile::Fate;

std::size_t occurrences(std::string_view text, std::string_view part) {
    std::size_t count = 0;
    for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) {
        ++count;
    }
    return count;
}

Report class_of(std::size_t students) {
    Report report = sample_class();
    report.sheets.resize(students, report.sheets[1]);
    return report;
}

TEST(ReportPage, KeepsItsBoundAndEveryonesFirstFailureWhenAClassFloods) {
    constexpr std::size_t students = 100;
    constexpr std::size_t tests = 10;
    Report report = class_of(students);
    for (std::size_t student = 0; student < students; ++student) {
        Sheet& sheet = report.sheets[student];
        sheet.tests.assign(tests, sample_run().sheets[0].tests[2]);
        for (std::size_t test = 0; test < tests; ++test) {
            TestResult& result = sheet.tests[test];
            result.name = "data/" + std::to_string(test);
            const std::string flood = std::to_string(student) + " on " + result.name + std::string(1900, '<');
            result.output = "printed by " + flood;
            result.errors = "error of " + flood;
            result.details = "details of " + flood;
        }
    }
    const std::string page = html::report_page(report);
    const html::PageBudgets budgets;
    EXPECT_LT(page.size(), budgets.failures.bytes + 300'000);
    EXPECT_THAT(page, HasSubstr("printed by 99 on data/0"));
    EXPECT_THAT(page, HasSubstr(R"("failures":true)"));
}

TEST(ReportPage, KeepsItsBoundAndEverySmallSourceWholeBesideLargeOnes) {
    constexpr std::size_t students = 40;
    Report report = class_of(students);
    std::string large;
    while (large.size() < file_text_size) {
        large += std::string(79, '<') + '\n';
    }
    for (std::size_t student = 0; student < students; ++student) {
        const std::string start = "// of " + std::to_string(student) + '\n';
        report.sheets[student].files = {{.path = "main.c", .text = start + large},
                                        {.path = "small.c", .text = start + "the end of a small one"}};
    }
    const std::string page = html::report_page(report);
    EXPECT_LT(page.size(), html::PageBudgets().sources.bytes + 300'000);
    EXPECT_EQ(occurrences(page, "the end of a small one"), students);
    EXPECT_EQ(occurrences(page, "// of "), 2 * students);
    EXPECT_THAT(page, HasSubstr(R"("sources":true)"));
}

TEST(ReportPage, ItsBoundCoversItsBudgetsAndWhatEachStudentAndResultAdds) {
    const html::PageBudgets budgets;
    const std::size_t budgeted = budgets.sources.bytes + budgets.sheets.bytes + budgets.tests.bytes +
                                 budgets.failures.bytes + budgets.summaries;
    Report report = class_of(200);
    for (Sheet& sheet : report.sheets) {
        sheet.tests.resize(20, sheet.tests[0]);
        for (TestResult& result : sheet.tests) {
            result.usage = {
                .wall = std::chrono::minutes(9), .cpu = std::chrono::minutes(9), .memory = mebibytes(9000)};
        }
    }
    EXPECT_LT(html::report_page(report).size() + budgeted, html::page_size_bound(200, 4000));
}

TEST(ReportPage, StoresIdenticalSourcesAndOutputOnce) {
    Report report = class_of(50);
    for (Sheet& sheet : report.sheets) {
        sheet.files = {{.path = "main.c", .text = "the starter code"}};
        sheet.tests[1].message = "student " + sheet.id;
        sheet.tests[1].output = "the same output";
    }
    const std::string page = html::report_page(report);
    EXPECT_EQ(occurrences(page, "the starter code"), 1);
    EXPECT_EQ(occurrences(page, "the same output"), 1);
}

TEST(Pool, GivesBackAnyVisibleTextAndKnowsWhatItTakes) {
    std::mt19937 random(15); // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
    const std::vector<std::string> pieces{"</script>", "<!--", "\"",   "\\",   "\n",
                                          "\t",        "é",    "\xff", "\x01", "a"};
    for (int round = 0; round < 200; ++round) {
        std::string bytes = "x";
        while (random() % 12 != 0) {
            bytes += pieces[random() % pieces.size()];
        }
        const std::string whole = visible(bytes);
        const std::size_t room = 4 + random() % 60;
        const std::string_view text = html::start_within(whole, room);
        html::Pool pool;
        html::Budget budget{room};
        const auto number = static_cast<std::size_t>(pool.add_text(text, budget));
        EXPECT_EQ(nlohmann::json::parse("[" + pool.json() + "]").at(number), std::string(text));
        EXPECT_EQ(room - budget.bytes, html::stored_size(text));
        EXPECT_EQ(pool.json().find('<'), std::string::npos);
    }
}

TEST(SourceText, HasTheSameLinesHoweverTheFileWasSaved) {
    using namespace std::string_literals;
    EXPECT_EQ(source_text("\xef\xbb\xbfx\r\n\r\ny", 100), "x\n\ny");
    EXPECT_EQ(source_text("\xff\xfex\0\r\0\n\0y\0"s, 100), "x\ny");
    EXPECT_EQ(source_text("// ol\xe1\x1b\n", 100), "// ol\\xe1\\x1b\n");
}

TEST(SourceText, SaysWhatItLeavesOut) {
    EXPECT_EQ(source_text("one\ntwo\nthree\n", 9), "one\ntwo\n[6 bytes left out]");
    EXPECT_EQ(source_text("one\ntwo", 7), "one\ntwo");
    EXPECT_EQ(source_text(std::string(100, '\xff'), 8), "\\xff\\xff\n[98 bytes left out]");
    EXPECT_EQ(source_text("one\n", 0), "[4 bytes left out]");
    EXPECT_EQ(source_text("", 9), "[an empty file]");
    EXPECT_EQ(source_text(std::string_view("PK\0\3", 4), 9), "[not a text file]");
}

TEST(ReviewItems, TheFilesInQuestionStartWithThoseThatAReasonNamesWhole) {
    const std::vector<SubmittedFile> files{
        {.path = "a.c", .fate = Fate::used}, {.path = "old/a.c"}, {.path = "a.cpp"}, {.path = "my a.h"}};
    Findings findings;
    findings.note(Finding::Kind::files, "did not use a.cpp");
    EXPECT_THAT(files_in_question(files, findings), ElementsAre(0, 2));
    findings.hold(Finding::Kind::files, R"("old/a.c" and "my a.h" went unused)");
    EXPECT_THAT(files_in_question(files, findings), ElementsAre(1, 3, 2));
    EXPECT_THAT(files_worth_reading(files, Findings()), ElementsAre(0));
}

TEST(ReviewItems, ALineIsMarkedOnlyInTheFileThatWasGradedUnderThatName) {
    const std::vector<SubmittedFile> files{{.path = "main.c"},
                                           {.path = "hw/lib/util.c", .fate = Fate::used},
                                           {.path = "hw/util.c", .fate = Fate::used},
                                           {.path = "hw/Main-1.C", .fate = Fate::renamed, .name = "main.c"}};
    EXPECT_EQ(file_graded_as(files, "main.c"), 3);
    EXPECT_EQ(file_graded_as(files, "util.c"), 2);
    EXPECT_EQ(file_graded_as(files, "lib/util.c"), 1);
    EXPECT_EQ(file_graded_as(files, "other/util.c"), std::nullopt);
    EXPECT_EQ(file_graded_as(files, "driver.c"), std::nullopt);
}

std::vector<std::string> lines_for(const Report& report, const Sheet& sheet) {
    std::vector<std::string> lines;
    for (const OverrideRow& row : override_rows(report, sheet)) {
        lines.push_back(row.needs_new_header ? row.header + '\n' + row.row : row.row);
    }
    return lines;
}

TEST(ReviewItems, ARowFitsTheInstructorsOwnOverrides) {
    Report report{.sheets = {{.id = "Lee, Ann"}, {.id = "bo", .shared_from = 0}}};
    for (Sheet& sheet : report.sheets) {
        sheet.findings.hold(Finding::Kind::files,
                            "if it is the work, " + ruling_or_score("my hw.c", "main.c"));
    }
    EXPECT_THAT(lines_for(report, report.sheets[0]),
                ElementsAre("id,score,extension,files,note\n\"Lee, Ann\",,,take my hw.c as main.c,",
                            "id,score,extension,files,note\n\"Lee, Ann\",SCORE,,,"));
    report.overrides = {.columns = {"score", "id"}, .separator = ';'};
    EXPECT_THAT(lines_for(report, report.sheets[1]),
                ElementsAre("score;id;files\n;Lee, Ann;take my hw.c as main.c", "SCORE;bo"));
}

TEST(ReviewItems, NoRowIsOfferedWhileItIsNotKnownWhoAStudentIs) {
    Report report{.sheets = {{.id = "ann"}}};
    report.sheets[0].findings.hold(Finding::Kind::identity, "two rows of the gradebook have this id");
    EXPECT_THAT(lines_for(report, report.sheets[0]), IsEmpty());
}

} // namespace
} // namespace usbox::testing
