// A framework's cases, with a made-up framework in place of the sandbox.

#include "harness/judge/case_reruns.hpp"
#include "harness/judge/framework_words.hpp"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class CaseReruns : public ::testing::Test {
protected:
    void list_cases(int count) {
        entry = {.name = "u", .steps = {Step{}}, .report = UnitReport{.file = "r.xml"}};
        for (int number = 0; number < count; ++number) {
            const std::string name = std::to_string(number);
            entry.report->cases.push_back(name);
            entry.report->reference[name] = {.traits = std::make_shared<CaseTraits>(), .time = 1ms};
        }
    }

    FrameworkRun play(const CaseSelection& selection) {
        ++runs;
        FrameworkRun run{.result = {.status = Status::passed, .verdict = Verdict::ok, .exit = Exited{0}}};
        std::optional<Verdict> end = at_import;
        for (const std::string& name : selection.cases) {
            const Verdict fate = fates.contains(name) ? fates[name] : Verdict::ok;
            if (fate == Verdict::ok || fate == Verdict::wrong_answer) {
                run.cases.push_back(
                    {.name = name,
                     .state = fate == Verdict::ok ? UnitCase::State::passed : UnitCase::State::failed});
            } else if (!end) {
                end = fate;
            }
        }
        if (end) {
            limits_spent += end == Verdict::wall_limit ? selection.time_share : 0;
            return {.result = {.status = Status::failed, .verdict = end}};
        }
        return run;
    }

    std::vector<TestEvidence> judge(const FrameworkRun& first) {
        const auto rerun = [this](const CaseSelection& selection) { return play(selection); };
        return judge_cases(entry, first, {.rerun = rerun, .time_limit = 10s}).results;
    }
    std::vector<TestEvidence> judge() { return judge(play({entry.report->cases})); }
    std::vector<TestEvidence> judge_report(std::string_view text, int code = 0) {
        return judge({.result = {.status = Status::passed,
                                 .verdict = Verdict::ok,
                                 .exit = Exited{code},
                                 .output = "printed"},
                      .cases = read_unit_report(text)});
    }

    Entry entry;
    std::map<std::string, Verdict> fates;
    std::optional<Verdict> at_import;
    int runs = 0;
    double limits_spent = 0;
};

TEST_F(CaseReruns, EachCaseGetsItsOwnVerdictWhateverTheOthersDo) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
    constexpr std::array bad{Verdict::wrong_answer, Verdict::runtime_error, Verdict::wall_limit,
                             Verdict::memory_limit};
    for (int round = 0; round < 60; ++round) {
        list_cases(1 + static_cast<int>(random() % 80));
        for (const std::string& name : entry.report->cases) {
            fates[name] = random() % 8 == 0 ? bad.at(random() % bad.size()) : Verdict::ok;
        }
        const std::vector<TestEvidence> results = judge();
        ASSERT_EQ(results.size(), entry.report->cases.size());
        for (const TestEvidence& result : results) {
            EXPECT_EQ(result.verdict, fates.at(result.name.substr(2))) << result.name;
        }
    }
}

TEST_F(CaseReruns, ARunThatReportsEveryCaseIsTheOnlyOne) {
    list_cases(50);
    fates["7"] = Verdict::wrong_answer;
    judge();
    EXPECT_EQ(runs, 1);
}

TEST_F(CaseReruns, ALoopAtImportOrInOneCaseCostsOneMoreLimit) {
    list_cases(50);
    fates["7"] = Verdict::wall_limit;
    judge();
    EXPECT_EQ(limits_spent, 2);
    at_import = Verdict::wall_limit;
    EXPECT_EQ(judge().back().verdict, Verdict::wall_limit);
    EXPECT_EQ(limits_spent, 4);
}

TEST_F(CaseReruns, ALoopInEachOfFiftyCasesCostsUnderTenLimits) {
    list_cases(50);
    for (const std::string& name : entry.report->cases) {
        fates[name] = Verdict::wall_limit;
    }
    judge();
    EXPECT_LT(limits_spent, 10);
}

TEST_F(CaseReruns, AFailureOutsideAnyCaseCostsTheLastCaseOfItsClass) {
    list_cases(2);
    const std::string passes = R"(<testcase classname="A" name="0"/><testcase classname="B" name="1"/>)";
    auto results = judge_report(
        passes + R"(<testcase classname="A" name="tearDownClass"><error message="x"/></testcase>)", 1);
    EXPECT_EQ(results[0].message, "passed, but the run failed outside any test: x");
    EXPECT_EQ(results[1].status, Status::passed);

    results = judge_report(passes, 3);
    EXPECT_EQ(results[0].status, Status::passed);
    EXPECT_THAT(results[1].message, HasSubstr("exit code 3"));

    results = judge_report(passes + R"(<testcase name="unlisted"><failure/></testcase>)", 1);
    EXPECT_TRUE(std::ranges::none_of(results, &TestEvidence::falls_short));
}

TEST_F(CaseReruns, GradescopesResultsGiveCreditAndHideWhatTheRunPrinted) {
    list_cases(3);
    const auto results = judge_report(R"({"tests": [
        {"name": "0", "score": 1, "max_score": 4, "status": "failed"},
        {"name": "1", "score": 0, "max_score": 2, "output": "Test Failed: no"},
        {"name": "2", "visibility": "after_due_date"}]})");
    EXPECT_EQ(results[0].credit->value, (Points{1, 4}));
    EXPECT_EQ(results[1].message, "Test Failed: no");
    EXPECT_EQ(results[1].output, "");
    EXPECT_TRUE(results[2].traits->is_hidden);
    EXPECT_EQ(results[2].traits->weight, Points{});
}

TEST(FrameworkWords, ATracebackKeepsOnlyTheFramesOfTheTestAndTheProgram) {
    EXPECT_EQ(without_framework_frames("Error: x\n\tat org.junit.Assert.fail(Assert.java:89)\n"
                                       "\tat Hw.f(Hw.java:1)\n\tat java.base/java.util.List.of(List.java:2)\n"
                                       "\tat org.junit.runners.Suite.run(Suite.java:1)\n"
                                       "\tat java.base/java.util.ArrayList.forEach(ArrayList.java:3)\n"),
              "Error: x\n\tat Hw.f(Hw.java:1)\n\tat java.base/java.util.List.of(List.java:2)\n");
    EXPECT_EQ(
        without_framework_frames("  File \"/usr/lib/python3/unittest/case.py\", line 5, in run\n    go()\n"
                                 "  File \"hw.py\", line 1, in f\n    1/0\nError\n"),
        "  File \"hw.py\", line 1, in f\n    1/0\nError\n");
    EXPECT_THAT(without_framework_frames(">  mine()\nt.py:1: \n_ _ _ _\n>  theirs()\nE  Failed\n"
                                         "/lib/_pytest/outcomes.py:9: Failed\n"),
                AllOf(HasSubstr("mine"), HasSubstr("E  Failed"), Not(HasSubstr("theirs")),
                      Not(HasSubstr("_pytest"))));
}

TEST(FrameworkWords, AModuleIsAGroupWithoutItsClasses) {
    EXPECT_EQ(module_of("tests.test_a.TestOuter.TestInner"), "tests.test_a");
    EXPECT_EQ(module_of("test_a"), "test_a");
    EXPECT_EQ(module_of("Fraction"), "");
}

} // namespace
} // namespace usbox::testing
