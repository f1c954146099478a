// When a group's grade, or the whole class's, waits for staff.

#include "harness/course/suspect_tests.hpp"
#include "tests/unit/paper_class.hpp"
#include "tests/workspace.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

// Ann's upload is on the 13th, and Bo's on the 14th.
PaperGrades grade_pair(const Files::value_type& anns, const Files::value_type& bos,
                       const std::string& overrides = "id,note\n") {
    return grade_on_paper({{"HW_ann_attempt_2027-01-13-10-00-00_" + anns.first, anns.second},
                           {"HW_bo_attempt_2027-01-14-10-00-00_" + bos.first, bos.second}},
                          {.roster = TableFile{.name = "roster", .bytes = "id,group\nann,g\nbo,g\n"},
                           .overrides = TableFile{.name = "overrides", .bytes = overrides}});
}

TEST(GroupWork, ALaterZeroIsHeldIfAPartnersUploadIsHeldOrEarnsMore) {
    const PaperGrades held = grade_pair({"hw3.sh", "10"}, {"main.sh", "0"});
    EXPECT_EQ(held.scores(), "ann=? bo=?");
    EXPECT_THAT(held.said(), HasSubstr("it has no main.sh"));
    EXPECT_EQ(grade_pair({"main.sh", "10"}, {"main.sh", "0"}).scores(), "ann=? bo=?");
    EXPECT_EQ(grade_pair({"main.sh", "0"}, {"main.sh", "0"}).scores(), "ann=0 bo=0");
}

TEST(GroupWork, AnUploadWhoseFilesStaffNamedIsTheGroups) {
    EXPECT_EQ(
        grade_pair({"hw3.sh", "10"}, {"main.sh", "0"}, "id,files\nann,take hw3.sh as main.sh\n").scores(),
        "ann=10 bo=10");
    EXPECT_EQ(
        grade_pair({"main.sh", "10"}, {"main.sh", "0"}, "id,files\nbo,take main.sh as main.sh\n").scores(),
        "ann=0 bo=0");
}

TEST(GroupWork, ATimeForAnUploadWithNoWorkIsNotIgnored) {
    const PaperGrades held =
        grade_pair({"main.sh", "10"}, {"report.pdf", ""}, "id,submitted\nbo,2027-01-10\n");
    EXPECT_EQ(held.scores(), "ann=? bo=?");
    EXPECT_THAT(held.said(), HasSubstr("the upload of bo, which has no work"));
}

// Of a suite with one test.
Sheet sheet_with(Verdict verdict, const std::string& output = "") {
    const Explanation explanation{.answer = std::hash<std::string>()(output)};
    const TestResult result{{.status = verdict == Verdict::ok ? Status::passed : Status::failed,
                             .verdict = verdict,
                             .message = "stdout has no match",
                             .output = output,
                             .explanation = std::make_shared<Explanation>(explanation)}};
    return {.tests = {result}};
}

TEST(SuspectTests, IncludeOneThatNineInTenGiveOneWrongAnswer) {
    const auto count = [](std::size_t failures, const Sheet& failure, const Sheet& other) {
        std::vector<Sheet> sheets(failures, failure);
        sheets.push_back(other);
        sheets.push_back(sheet_with(Verdict::ok));
        return find_suspect_tests(sheets).size();
    };
    const Sheet four = sheet_with(Verdict::wrong_answer, "4");
    const Sheet slow = sheet_with(Verdict::cpu_limit);
    EXPECT_EQ(count(8, four, four), 1);
    EXPECT_EQ(count(7, four, four), 0);
    EXPECT_EQ(count(8, four, sheet_with(Verdict::wrong_answer, "5")), 0);
    EXPECT_EQ(count(30, slow, slow), 0);
}

TEST(SuspectTests, AreNotHiddenByEachStudentsOwnPrompt) {
    const auto count = [](const std::vector<std::string>& outputs) {
        std::vector<Sheet> sheets;
        sheets.reserve(outputs.size());
        for (const std::string& output : outputs) {
            sheets.push_back(sheet_with(Verdict::wrong_answer, output));
        }
        return find_suspect_tests(sheets).size();
    };
    EXPECT_EQ(count({"Enter 2 numbers: 4\n", "a b?\nThe sum is 4.\n", "> 7"}), 1);
    EXPECT_EQ(count({"Word: no", "Your word? no\n"}), 1);
    EXPECT_EQ(count({"Sum: 4", "Sum: 14", "Sum: -4"}), 0);
}

TEST(SuspectTests, IncludeOneWhoseBuildLogPointsOnlyIntoTheSuitesOwnFile) {
    const auto count = [](const std::string& before, const std::string& message,
                          const std::string& after = "") {
        Sheet sheet = sheet_with(Verdict::build_error);
        sheet.tests.front().message = "student: " + message;
        sheet.builds.push_back({.verdict = Verdict::build_error,
                                .message = message,
                                .log = fmt::format("{}\n{}\n{}", before, message, after)});
        const std::vector<std::string> own{"driver.py", "driver.rs", "driver.sh", "driver.c"};
        return find_suspect_tests({&sheet, 1}, own).size();
    };
    EXPECT_EQ(count("  File \"driver.py\", line 2", "SyntaxError: '(' was never closed"), 1);
    EXPECT_EQ(count("  File \"sol.py\", line 2", "SyntaxError: '(' was never closed"), 0);
    EXPECT_EQ(count("", "Sorry: IndentationError: unexpected indent (driver.py, line 2)"), 1);
    EXPECT_EQ(count("", "error: expected `;`", " --> driver.rs:2:3"), 1);
    EXPECT_EQ(count("", "driver.sh: line 2: syntax error: unexpected end of file"), 1);
    EXPECT_EQ(count("driver.c:3:1: warning: unused variable", "undefined reference to `f'"), 0);
}

} // namespace
} // namespace usbox::testing
