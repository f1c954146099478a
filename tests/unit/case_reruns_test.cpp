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

    void hide(const std::string& name) {
        entry.report->reference[name].traits = std::make_shared<CaseTraits>(CaseTraits{.is_hidden = true});
    }

    FrameworkRun play(const CaseSelection& selection) {
        ++runs;
        if (runs == lost_run) {
            return {.was_reached = false, .fault = "no sandbox"};
        }
        FrameworkRun run{.result = {.status = Status::passed, .verdict = Verdict::ok, .exit = Exited{0}}};
        std::optional<Verdict> end = at_import;
        // Like a program that keeps its inputs, it tells of every case that has run.
        std::string said = "ran";
        for (const std::string& name : ignores_selection ? entry.report->cases : selection.cases) {
            said += " " + name;
            const Verdict fate = fates.contains(name) ? fates[name] : Verdict::ok;
            if (fate == Verdict::ok || fate == Verdict::wrong_answer) {
                run.cases.push_back(
                    {.name = name,
                     .state = fate == Verdict::ok ? UnitCase::State::passed : UnitCase::State::failed,
                     .message = fate == Verdict::ok ? "" : said,
                     .details = fate == Verdict::ok ? "" : said});
            } else if (!end) {
                end = fate;
            }
        }
        if (end) {
            limits_spent += end == Verdict::wall_limit ? 1 : 0;
            return {.result = {.status = Status::failed, .verdict = end, .output = said}, .fault = fault};
        }
        run.fault = fault;
        return run;
    }

    std::vector<TestEvidence> judge(const FrameworkRun& first) {
        const auto rerun = [this](const CaseSelection& selection) { return play(selection); };
        return judge_cases(entry, first, {.rerun = rerun, .may_have_secrets = may_have_secrets}).results;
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
    bool ignores_selection = false;
    bool may_have_secrets = false;
    std::string fault;
    int lost_run = 0;
    int runs = 0;
    int limits_spent = 0;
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

TEST_F(CaseReruns, EachCaseThatLoopsIsGivenAWholeLimit) {
    list_cases(50);
    for (const std::string& name : entry.report->cases) {
        fates[name] = Verdict::wall_limit;
    }
    judge();
    EXPECT_EQ(limits_spent, 51);
}

TEST_F(CaseReruns, AnOpenCasesWordsComeFromARunWithoutTheHiddenOnes) {
    list_cases(3);
    hide("0");
    judge();
    EXPECT_EQ(runs, 1);

    fates["1"] = Verdict::wrong_answer;
    auto results = judge();
    EXPECT_EQ(results[1].message, "ran 1");
    EXPECT_EQ(results[1].details, "ran 1");

    ignores_selection = true;
    results = judge();
    EXPECT_EQ(results[1].verdict, Verdict::wrong_answer);
    EXPECT_THAT(results[1].message, HasSubstr("not shown"));
    EXPECT_EQ(results[1].details, "");
    EXPECT_EQ(results[1].staff_message, "ran 0 1");
}

TEST_F(CaseReruns, AFailureOutsideAnyCaseTellsNothingOfAHiddenOne) {
    list_cases(2);
    hide("0");
    const auto results = judge_report(R"(<testcase name="0"/><testcase name="1"/>
        <testcase name="tearDownModule"><error message="SECRET">SECRET</error></testcase>)");
    EXPECT_EQ(results[1].status, Status::failed);
    EXPECT_THAT(results[1].message + results[1].details, Not(HasSubstr("SECRET")));
}

TEST_F(CaseReruns, WithoutAReferenceACrashKeepsItsOutputOnlyIfNoCaseMayBeHidden) {
    list_cases(2);
    entry.report->reference.clear();
    fates["1"] = Verdict::runtime_error;
    EXPECT_EQ(judge()[1].output, "ran 1");
    const auto beside_a_hidden_case = judge_report(
        R"(<testcase name="0"><properties><property name="visibility" value="hidden"/></properties></testcase>)");
    EXPECT_EQ(beside_a_hidden_case[1].output, "");
    may_have_secrets = true;
    EXPECT_EQ(judge()[1].output, "");
}

TEST_F(CaseReruns, AFaultHoldsOnlyTheCasesThatItMayHaveFailed) {
    list_cases(2);
    fates["0"] = Verdict::wrong_answer;
    fault = "a call was refused";
    auto results = judge();
    EXPECT_EQ(results[0].verdict, Verdict::harness_error);
    EXPECT_EQ(results[0].message, fault);
    EXPECT_EQ(results[1].status, Status::passed);

    lost_run = runs + 1;
    results = judge_report(R"(<testcase name="0"/>)");
    EXPECT_EQ(results[0].status, Status::passed);
    EXPECT_EQ(results[1].verdict, Verdict::harness_error);
}

TEST_F(CaseReruns, CasesThatCannotBeRunApartSayWhyTheyFailTogether) {
    list_cases(2);
    ignores_selection = true;
    fates["0"] = Verdict::runtime_error;
    EXPECT_THAT(judge()[1].message, HasSubstr("cannot be run one at a time"));
}

TEST_F(CaseReruns, AMissingCaseIsHeldOnlyBesideTheSameTestWithOtherParameters) {
    list_cases(0);
    entry.report->cases = {"f[a]", "T.g[a]", "h[a]"};
    FrameworkRun run{.result = {.status = Status::passed, .verdict = Verdict::ok, .exit = Exited{0}},
                     .cases =
                         read_unit_report(R"(<testcase name="f[b]"/><testcase classname="T" name="g[b]"/>)")};
    const auto results =
        judge_cases(entry, run, {.rerun = [&](const CaseSelection&) { return run; }}).results;
    EXPECT_EQ(results[0].verdict, Verdict::harness_error);
    EXPECT_EQ(results[1].verdict, Verdict::harness_error);
    EXPECT_EQ(results[2].message, "is missing from the report");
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
    EXPECT_EQ(results[1].staff_message, "Test Failed: no");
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

TEST(FrameworkWords, GradescopesRunnerNamesAFailedImportInItsOwnWay) {
    const auto cases = read_unit_report(R"json({"tests": [{"name": "t (unittest.loader._FailedTest.t)",
        "output": "Test Failed: Failed to import test module: t\nTraceback\nEOFError: no input\n"}]})json");
    EXPECT_EQ(message_of(cases.at(0)), "the tests could not be imported: EOFError: no input");
}

TEST(FrameworkWords, AModuleIsAGroupWithoutItsClasses) {
    EXPECT_EQ(module_of("tests.test_a.TestOuter.TestInner"), "tests.test_a");
    EXPECT_EQ(module_of("test_a"), "test_a");
    EXPECT_EQ(module_of("Fraction"), "");
}

} // namespace
} // namespace usbox::testing
