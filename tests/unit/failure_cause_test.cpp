#include "reports/class_patterns.hpp"
#include "reports/failure_cause.hpp"

#include <random>

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

TestResult failed(std::string test, Verdict verdict, std::string message, Explanation why = {}) {
    return {{.name = std::move(test),
             .status = Status::failed,
             .verdict = verdict,
             .message = std::move(message),
             .explanation = std::make_shared<Explanation>(std::move(why))}};
}

TestResult wrong(std::string test, std::uint64_t answer) {
    return failed(std::move(test), Verdict::wrong_answer, "wrong", {.answer = answer});
}

TestResult diagnosed(std::string test, std::size_t line, std::string text) {
    return failed(std::move(test), Verdict::runtime_error, "ended with SIGSEGV",
                  {.mistake = Mistake{SourceLine{"main.c", line}, std::move(text)}});
}

Sheet unbuilt(const std::string& message, std::string log = "") {
    return {.builds = {{.verdict = Verdict::build_error, .message = message, .log = std::move(log)}},
            .tests = {failed("t", Verdict::build_error, message)}};
}

bool are_alike(const Sheet& left, const Sheet& right) {
    return cause_of(left, left.tests.front()) == cause_of(right, right.tests.front());
}

bool are_alike(const TestResult& left, const TestResult& right) {
    return are_alike(Sheet{.tests = {left}}, Sheet{.tests = {right}});
}

std::vector<std::string> titles_of(std::vector<Sheet> sheets) {
    const Report report{.sheets = std::move(sheets)};
    std::vector<std::string> titles;
    for (const Cluster& cluster : clusters_of(report)) {
        titles.push_back(title_of(cluster));
    }
    return titles;
}

TEST(FailureCause, ACrashIsTheSameAtAnyAddressLineOrColumn) {
    const std::vector<std::pair<std::string, std::string>> pairs{
        {"AddressSanitizer: SEGV (/box/a.out+0x11a9) in main",
         "AddressSanitizer: SEGV (/box/a.out+0x12f0) in main"},
        {"main.c:7:12: runtime error: division by zero", "src/Sum-2.c:19:5: runtime error: division by zero"},
        {"==12==ERROR: overflow on 0x602000000038", "==7==ERROR: overflow on 0x60300000001c"},
        {"thread 'main' panicked at src/main.rs:4:37:", "thread 'main' panicked at src/main.rs:12:9:"},
        {"NullPointerException at Main.sum(Main.java:8)", "NullPointerException at Main.sum(Main.java:31)"},
        {"a.out: m.cpp:9: int main(): Assertion `n' failed.",
         "a.out: x.cc:10: int main(): Assertion `n' failed."}};
    for (const auto& [left, right] : pairs) {
        EXPECT_TRUE(
            are_alike(failed("t", Verdict::runtime_error, left), failed("t", Verdict::runtime_error, right)))
            << without_places(left) << " and " << without_places(right);
    }
}

TEST(FailureCause, CrashesOfUnknownCauseDifferByTestAndByEnding) {
    const auto crash = [](const char* test, const char* words) {
        return failed(test, Verdict::runtime_error, words);
    };
    EXPECT_FALSE(are_alike(crash("a", "ended with SIGSEGV"), crash("b", "ended with SIGSEGV")));
    EXPECT_FALSE(are_alike(crash("a", "ended with exit code 1"), crash("a", "ended with exit code 2")));
}

TEST(FailureCause, AMistakeIsTheSameOnAnyTestAndForAnyValue) {
    EXPECT_TRUE(are_alike(diagnosed("a", 3, "index 100 is outside v[100]"),
                          diagnosed("b", 9, "index 12 is outside v[10]")));
    EXPECT_FALSE(are_alike(diagnosed("a", 3, "index 9 is outside v[9]"),
                           diagnosed("a", 3, "index -1 is outside v[9]")));
    EXPECT_TRUE(are_alike(diagnosed("a", 3, "KeyError: 'pear'"), diagnosed("b", 3, R"(KeyError: "it's")")));
    EXPECT_FALSE(are_alike(diagnosed("a", 3, "NameError: name 'x1' is not defined"),
                           diagnosed("a", 3, "NameError: name 'x2' is not defined")));
    EXPECT_FALSE(
        are_alike(diagnosed("a", 3, "No module named 'numpy'"), diagnosed("a", 3, "No module named 'lib'")));
}

TEST(FailureCause, PrintedAddressesAreOneWrongAnswerButHexadecimalResultsAreNot) {
    const auto printing = [](const std::string& output) {
        TestResult result =
            failed("t", Verdict::wrong_answer, "got " + output, {.answer = std::hash<std::string>()(output)});
        result.output = output;
        return result;
    };
    EXPECT_TRUE(
        are_alike(printing("<map object at 0x7f3a2c1b9e10>"), printing("<map object at 0x7fe0d41c7a60>")));
    EXPECT_TRUE(are_alike(printing("[I@1b6d3586"), printing("[I@4554617c")));
    EXPECT_FALSE(are_alike(printing("0xdeadbeef"), printing("0xdeadbeee")));
    EXPECT_FALSE(are_alike(printing("0x0123456789abcdef"), printing("0x0123456789abcdee")));
    EXPECT_FALSE(are_alike(printing("a.txt:1:2"), printing("a.txt:1:3")));
}

TEST(FailureCause, ABuildErrorThatNamesSomethingIsTheSameWhereverItLies) {
    EXPECT_TRUE(are_alike(unbuilt("main.c:4:5: error: expected ‘;’ before ‘return’", "one"),
                          unbuilt("hw.c:31:17: error: expected ‘;’ before ‘return’", "two")));
    EXPECT_TRUE(are_alike(unbuilt("main.c:(.text+0x1f): undefined reference to `sqrt'", "one"),
                          unbuilt("main.c:(.text.startup+0xa0): undefined reference to `sqrt'", "two")));
    EXPECT_FALSE(are_alike(unbuilt("main.c:4:5: error: 'n' undeclared"),
                           unbuilt("main.c:4:5: error: 'i' undeclared")));
}

TEST(FailureCause, ABuildErrorThatNamesNothingNeedsTheSameLog) {
    for (const char* vague :
         {"collect2: error: ld returned 1 exit status", "make: *** [Makefile:2: all] Error 1",
          "SyntaxError: invalid syntax", "Main.java:3: error: cannot find symbol",
          "the build ended with exit code 1", "error: can't build what isn't there"}) {
        EXPECT_FALSE(are_alike(unbuilt(vague, "a.c:1:1: one"), unbuilt(vague, "a.c:1:1: another"))) << vague;
        EXPECT_TRUE(are_alike(unbuilt(vague, "a.c:1:1: one"), unbuilt(vague, "a.c:7:2: one"))) << vague;
    }
}

TEST(FailureCause, ABuildErrorThatNamesNothingIsTheSameOnTheSameLineOfSource) {
    const auto stopped_at = [](std::size_t line, const std::string& text) {
        Sheet sheet = unbuilt("SyntaxError: invalid syntax", text);
        sheet.builds[0].mistake = {SourceLine{"a.py", line}, "SyntaxError: invalid syntax"};
        sheet.files = {{.path = "hw/a.py", .fate = SubmittedFile::Fate::used, .text = text}};
        return sheet;
    };
    EXPECT_TRUE(are_alike(stopped_at(1, "else if x:\n"), stopped_at(2, "y = 1\n    else if x:\n")));
    EXPECT_FALSE(are_alike(stopped_at(1, "else if x:\n"), stopped_at(1, "x +* 2\n")));
    EXPECT_FALSE(are_alike(stopped_at(2, "a\n[9 bytes left out]"), stopped_at(2, "b\n[9 bytes left out]")));
}

TEST(Clusters, IncludeAGroupsPartnersButNoGroupByItself) {
    const Sheet work{.tests = {wrong("t", 1)}};
    const Sheet partner{.tests = {wrong("t", 2)}, .shared_from = 0};
    EXPECT_THAT(titles_of({work, partner}), IsEmpty());
    const Report report{.sheets = {work, partner, Sheet{.tests = {wrong("t", 2)}}, work}};
    const std::vector<Cluster> clusters = clusters_of(report);
    ASSERT_EQ(clusters.size(), 1);
    EXPECT_THAT(clusters[0].sheets, ElementsAre(0, 1, 3));
}

TEST(Clusters, JoinTheTestsThatNearlyTheSameStudentsFail) {
    std::vector<Sheet> sheets(10, {.tests = {wrong("a", 1), wrong("b", 1)}});
    sheets[9].tests.pop_back();
    for (const std::size_t student : {0U, 1U, 2U}) {
        sheets[student].tests.push_back(wrong("c", 1));
    }
    EXPECT_THAT(titles_of(sheets),
                ElementsAre("10 students print this same wrong answer on a, and fail alike on 1 more test",
                            "3 students print this same wrong answer on c"));
}

TEST(Clusters, JoinAHiddenTestsCrashToItsCauseButKeepTwoCausesApart) {
    const Sheet sheet{.tests = {failed("hidden", Verdict::runtime_error, "ended with SIGSEGV"),
                                diagnosed("a", 3, "index 9 is outside v[9]"),
                                diagnosed("b", 5, "division by zero")}};
    EXPECT_THAT(titles_of({sheet, sheet}), ElementsAre("2 students make this same mistake on 2 tests",
                                                       "2 students make this same mistake on b"));
}

TEST(Clusters, KeepTwoProgramsBuildErrorsApartThoughTheSameStudentsHaveBoth) {
    Sheet sheet = unbuilt("error: 'a' undeclared");
    sheet.builds.push_back(unbuilt("error: 'b' undeclared").builds[0]);
    sheet.tests.push_back(unbuilt("error: 'b' undeclared").tests[0]);
    EXPECT_EQ(titles_of({sheet, sheet}).size(), 2);
}

TEST(Clusters, HoldOnlyStudentsWhoFailLikeTheirExample) {
    std::mt19937 random(15); // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
    for (int round = 0; round < 30; ++round) {
        Report report;
        report.sheets.resize(12);
        for (Sheet& sheet : report.sheets) {
            for (const char* test : {"a", "b", "c"}) {
                sheet.tests.push_back(wrong(test, 1 + random() % 3));
            }
        }
        std::size_t last_size = SIZE_MAX;
        for (const Cluster& cluster : clusters_of(report)) {
            const auto place = static_cast<std::size_t>(cluster.example->name[0] - 'a');
            std::vector<std::size_t> alike;
            for (std::size_t index = 0; index < report.sheets.size(); ++index) {
                if (report.sheets[index].tests[place].why().answer == cluster.example->why().answer) {
                    alike.push_back(index);
                }
            }
            EXPECT_EQ(cluster.sheets, alike);
            EXPECT_LE(alike.size(), last_size);
            last_size = alike.size();
        }
    }
}

} // namespace
} // namespace usbox::testing
