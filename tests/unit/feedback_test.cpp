#include "harness/compare/diff.hpp"
#include "reports/feedback_causes.hpp"
#include "reports/feedback_text.hpp"
#include "reports/feedback_words.hpp"
#include "reports/gradescope.hpp"
#include "reports/html/feedback_page.hpp"
#include "reports/wording.hpp"
#include "tests/unit/property.hpp"

#include <csignal>

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

ShownTest failure(Verdict verdict, std::uint64_t points, const std::string& likely_cause = "") {
    return {
        .status = Status::failed, .verdict = verdict, .max_points = {points}, .likely_cause = likely_cause};
}

std::string text_of(const Sheet& sheet) {
    return feedback_text(feedback_for({}, sheet));
}

TEST(FeedbackCauses, JoinWhatIsAlikeAndPutTheCostliestFirst) {
    ShownTest located = failure(Verdict::runtime_error, 1);
    located.mistake = {.place = SourceLine{"main.c", 7}};
    ShownTest hidden = failure(Verdict::wrong_answer, 50);
    hidden.hidden = true;
    const std::vector<ShownTest> tests{{.status = Status::passed},
                                       {.status = Status::skipped},
                                       hidden,
                                       failure(Verdict::wrong_answer, 1),
                                       failure(Verdict::wrong_answer, 1),
                                       failure(Verdict::wrong_answer, 2, "letter case"),
                                       failure(Verdict::cpu_limit, 3),
                                       failure(Verdict::wrong_answer, 2, "letter case"),
                                       failure(Verdict::wall_limit, 3),
                                       located,
                                       located,
                                       failure(Verdict::build_error, 0),
                                       hidden};
    const std::vector<std::vector<std::size_t>> groups{{11}, {9, 10}, {6, 8}, {5, 7}, {3}, {4}, {2, 12}, {1}};
    EXPECT_EQ(group_by_cause(tests), groups);
}

TEST(FeedbackCauses, TellTracebacksApartByTheirLinesButNotByAddresses) {
    std::vector<ShownTest> tests;
    for (const char* errors : {"line 3 at 0x7f00aa10b000", "line 4 at 0x7f00aa10b000",
                               "line 3 at 0x55d0c0de1000", "KeyError: 10001", "KeyError: 20002"}) {
        ShownTest& test = tests.emplace_back(failure(Verdict::runtime_error, 1));
        test.question.emplace();
        test.errors = errors;
    }
    EXPECT_EQ(group_by_cause(tests), (std::vector<std::vector<std::size_t>>{{0, 2}, {1}, {3}, {4}}));
}

TEST(FeedbackWords, ReplaceOurTermsButNotAProgramsText) {
    EXPECT_EQ(plain_words(R"(stdout line 1: expected "stdout", got "SIGINT")"),
              R"(your output, line 1: expected "stdout", got "SIGINT")");
    EXPECT_EQ(plain_words("stdout.txt was not written"), "stdout.txt was not written");
    EXPECT_EQ(plain_words("ended with SIGFPE; expected cpu_limit"),
              "ended with an arithmetic error; expected running out of CPU time");
}

TEST(FeedbackWords, ACallAndItsValuesStayAsTheyAre) {
    const auto told = [](const std::string& command, const std::string& message) {
        ShownTest test = failure(Verdict::wrong_answer, 1);
        test.question = {.command = command};
        test.message = message;
        return outcome_of(test, true);
    };
    EXPECT_EQ(told("SIGN(-3)", "SIGN(-3) returned SIGINT, expected 1"),
              "SIGN(-3) returned SIGINT, expected 1");
    EXPECT_EQ(told("x = 1\nnot f(x, stdout)", "not f(x, stdout): stdout line 1: expected"),
              "not f(x, stdout): your output, line 1: expected");
    EXPECT_EQ(plain_words("SIGNS.txt was not written"), "SIGNS.txt was not written");
    EXPECT_EQ(plain_words("ended with SIGTERM"), "ended with a signal that stops a program (SIGTERM)");
}

TEST(FeedbackCauses, SkippedTestsThatReadAlikeShareAHeading) {
    const Sheet sheet{.tests = {{{.message = "not run: the submission needs review"}}, {{.hidden = true}}},
                      .grade = {.score = 9}};
    const Feedback feedback = feedback_for({}, sheet);
    ASSERT_EQ(feedback.problems.size(), 1U);
    EXPECT_EQ(feedback.problems.front().tests.size(), 2U);
}

TEST(FeedbackCauses, WhatToFixFirstHasABuildsHint) {
    const Sheet sheet{.builds = {{.verdict = Verdict::build_error,
                                  .mistake = Mistake{.text = "no Stdio.h"},
                                  .hint = "write stdio.h"}},
                      .tests = {{{.status = Status::failed, .verdict = Verdict::build_error}}}};
    EXPECT_EQ(feedback_for({}, sheet).fix_first,
              "Your program did not build\nCause: no Stdio.h\nHint: write stdio.h");
}

TEST(FeedbackWords, APassWithoutPointsSaysWhy) {
    const Sheet sheet{.tests = {{{.name = "t", .status = Status::passed}, {0}, {5}}}};
    EXPECT_THAT(text_of(sheet), AllOf(HasSubstr("depend on other tests"), Not(HasSubstr("0 of 5"))));
}

TEST(FeedbackWords, NothingAwaitsAReviewAfterARuling) {
    const Sheet sheet{.tests = {{{.message = "not run: the submission needs review"}}},
                      .grade = {.score = 9}};
    EXPECT_THAT(text_of(sheet),
                AllOf(HasSubstr("was not run"), Not(HasSubstr("review")), Not(HasSubstr("staff"))));
}

TEST(HexDiff, MarksTheFirstWrongByte) {
    const std::string expected("\x89PNG\0\1\2\3\4\5", 10);
    const std::string actual("\x89PNG\0\1\2\3\4\6", 10);
    const Comparison exact{.mode = CompareMode::exact};
    EXPECT_THAT(
        diff_text(diff_around(find_difference(expected, actual, exact).value(), expected, actual, exact)),
        AllOf(HasSubstr("byte 9"), HasSubstr("  0 | 89 50 4e 47 00 01 02 03\n- 8 | 04 05\n+ 8 | 04 06\n")));
}

TEST(TestCode, IsWithheldWhereARuntimeQuotesIt) {
    const TestCode code{.files = {"d.c", "d.py"}, .lines = {"check(SECRET)", "return total"}};
    EXPECT_EQ(code.withheld_from("  File \"/w/d.py\", line 2\n    check(SECRET)\n    ^^^^^\n"
                                 "  File \"/w/own.py\", line 5\n    return total\n"),
              "  File \"/w/d.py\", line 2\n    [test code, not shown]\n  File \"/w/own.py\", line 5\n    "
              "return total\n");
    for (const char* text : {">       check(SECRET)", " 12 | check(SECRET)", "[9 bytes left out]\nk(SECRET)",
                             "main: d.c:5: main: Assertion `f(SECRET)' failed."}) {
        EXPECT_THAT(code.withheld_from(text), Not(HasSubstr("SECRET")));
    }
    EXPECT_THAT(code.withheld_from("add.c:5: f: Assertion `n > 0' failed."), HasSubstr("n > 0"));
}

template <typename Enum>
Enum any_of_enum() {
    return static_cast<Enum>(*rc::gen::inRange<std::size_t>(0, names_of(Enum{}).size()));
}

TestResult any_result(Report& report) {
    const bool hidden = *rc::gen::arbitrary<bool>();
    const auto status = any_of_enum<Status>();
    // An open test may quote the test code, and the harness's own errors may hold anything.
    const std::string text = hidden || status == Status::error ? "SECRET" : "open\n  check(SECRET)\n";
    const std::string data = hidden || status == Status::error ? "SECRET" : "open";
    TestResult result{{.name = hidden ? *rc::gen::element("u/t[SECRET]", "u/t() (a=SECRET)") : "open",
                       .status = status,
                       .verdict = any_of_enum<Verdict>(),
                       .exit = *rc::gen::element<Exit>(Exited{77}, Signalled{SIGSEGV})},
                      {*rc::gen::inRange<std::uint64_t>(0, 3)},
                      {2}};
    if (*rc::gen::arbitrary<bool>()) {
        result.credit = Credit{};
    }
    result.hidden = hidden;
    result.test = report.test_info.size();
    result.message = data;
    result.details = result.output = result.errors = text;
    result.staff_message = "SECRET";
    const DiffLine line{.before = data};
    result.explanation = std::make_shared<Explanation>(
        Explanation{.hint = data,
                    .diff = Diff{.subject = data, .rows = {{.expected = line, .actual = line}}},
                    .question = Question{data, data, data},
                    .mistake = Mistake{SourceLine{data, 1}, data}});
    report.test_info.push_back({.description = data, .hint = "a hint", .input = "SECRET"});
    return result;
}

TEST(FeedbackSecrets, NoHiddenByteReachesAStudent) {
    for_all([] {
        Report report{.test_code = {.files = {"d.py"}, .lines = {"check(SECRET)"}}, .notes = {"SECRET"}};
        Sheet sheet{.complete = *rc::gen::arbitrary<bool>()};
        for (int count = *rc::gen::inRange(1, 8); count > 0; --count) {
            sheet.tests.push_back(any_result(report));
        }
        sheet.builds.push_back(
            {.verdict = *rc::gen::element(Verdict::ok, Verdict::build_error, Verdict::harness_error),
             .hidden = *rc::gen::arbitrary<bool>(),
             .message = "SECRET",
             .log = "SECRET"});
        sheet.findings.note(any_of_enum<Finding::Kind>(), "SECRET");
        sheet.findings.hold(any_of_enum<Finding::Kind>(), "SECRET");
        const Feedback feedback = feedback_for(report, sheet);
        const std::string all =
            feedback_text(feedback) + html::feedback_page(feedback) + gradescope_json(report, sheet, 0);
        RC_ASSERT(all.find("SECRET") == std::string::npos);
    });
}

} // namespace
} // namespace usbox::testing
