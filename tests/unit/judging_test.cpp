// Judging, with a stand-in for the sandbox.

#include "harness/judge/test_run.hpp"
#include "tests/unit/fake_executor.hpp"
#include "tests/unit/planned_suite.hpp"

#include <csignal>

namespace usbox::testing {
namespace {

using namespace std::chrono_literals;

Outcome exited(int code) {
    return {.exit = Exited{code}};
}

Outcome past_wall_limit(Duration cpu, bool was_killed) {
    return {.cause = Violation{.limit = Limit::wall, .allowed = Duration(1s), .used = Duration(1s)},
            .exit = Signalled{SIGTERM},
            .usage = {.wall = 1s, .cpu = cpu},
            .was_killed = was_killed};
}

class Judging : public ::testing::Test {
protected:
    // `keys` are those of the suite's one test.
    Trial try_test(const std::string& keys, std::deque<Act> acts) {
        files.write("p.py", "");
        files.write("judge.sh", "");
        const PlannedSuite planned(files, "programs: {p: {source: p.py}, j: {source: judge.sh}}\n"
                                          "tests: [{name: t, " +
                                              keys + "}]\n");
        executor.acts = std::move(acts);
        executor.calls.clear();
        EventLog log;
        Trial trial = run_test(planned.plan(), planned.suite.tests.front(), executor, nullptr, log);
        EXPECT_THAT(executor.acts, IsEmpty());
        return trial;
    }

    TestEvidence judge(const std::string& keys, std::deque<Act> acts) {
        return try_test(keys, std::move(acts)).results.at(0);
    }

    Workspace files;
    FakeExecutor executor;
};

TEST_F(Judging, AProgramGetsItsArgumentsItsInputAndItsLanguagesTime) {
    const TestEvidence result = judge(
        "program: p, args: [x], stdin: in, limits: {wall: 1s}, expect: {stdout: 9}", {{.output = "9\n"}});
    EXPECT_EQ(result.status, Status::passed);
    EXPECT_EQ(executor.calls.at(0).words.back(), "x");
    EXPECT_EQ(executor.calls.at(0).input, "in");
    EXPECT_EQ(executor.calls.at(0).limits.wall, 3s);
}

TEST_F(Judging, HowItEndedComesBeforeWhatItPrinted) {
    const std::string keys = "run: [a], expect: {stdout: 9}";
    EXPECT_EQ(judge(keys, {{.output = "8"}}).verdict, Verdict::wrong_answer);
    EXPECT_EQ(judge(keys, {{.outcome = exited(1), .output = "9"}}).verdict, Verdict::runtime_error);
    EXPECT_EQ(judge(keys, {{.outcome = past_wall_limit(1s, true), .output = "9"}}).verdict,
              Verdict::wall_limit);
}

TEST_F(Judging, AnExpectedFailureIsNarrowedByItsExitCodeAndItsOutput) {
    const std::string keys =
        "run: [a], expect: {verdict: runtime_error, exit_code: 3, stderr: {contains: bad}}";
    EXPECT_EQ(judge(keys, {{.outcome = exited(3), .errors = "bad"}}).status, Status::passed);
    EXPECT_THAT(judge(keys, {{.outcome = exited(4), .errors = "bad"}}).message,
                HasSubstr("expected exit code 3"));
    EXPECT_THAT(judge(keys, {{.outcome = exited(3)}}).message, HasSubstr("does not contain"));
    EXPECT_EQ(judge(keys, {{.errors = "bad"}}).status, Status::failed);
}

TEST_F(Judging, StepsStopAtTheFirstThatFailsAndAddUpTheirTimes) {
    const Outcome slow{.exit = Exited{0}, .usage = {.cpu = 2ms, .memory = {5}}};
    Outcome failing = slow;
    failing.exit = Exited{1};
    const TestEvidence result = judge("steps: [{run: [a]}, {run: [b]}, {run: [c]}]", {{slow}, {failing}});
    EXPECT_EQ(result.message, "step 2: ended with exit code 1");
    EXPECT_EQ(result.usage.cpu, 4ms);
    EXPECT_EQ(result.usage.memory.count, 5);
}

TEST_F(Judging, AFileMustBeWrittenAndRight) {
    const std::string keys = "run: [a], expect: {files: {out: right}}";
    EXPECT_EQ(judge(keys, {{}}).message, "out was not written");
    EXPECT_EQ(judge(keys, {{.files = {{"out", "wrong"}}}}).verdict, Verdict::wrong_answer);
    EXPECT_EQ(judge(keys, {{.files = {{"out", "right"}}}}).verdict, Verdict::ok);
}

TEST_F(Judging, TheAnswerReachesTheCheckerAndNeverTheProgram) {
    const TestEvidence result = judge(
        "run: [a], expect: {stdout: secret}, compare: {checker: j, protocol: kattis}",
        {{.output = "mine"}, {.outcome = exited(43), .files = {{"feedback/judgemessage.txt", "for staff"}}}});
    EXPECT_EQ(result.verdict, Verdict::wrong_answer);
    EXPECT_EQ(result.staff_message, "for staff");
    EXPECT_EQ(executor.calls.at(1).input, "mine");
    EXPECT_EQ(executor.folders[Side::judge]["judge.ans"], "secret");
    EXPECT_THAT(executor.folders[Side::program], IsEmpty());
}

TEST_F(Judging, AJudgeThatGivesNoDecisionIsNeverTheProgramsFault) {
    const std::string kattis = "run: [a], compare: {checker: j, protocol: kattis}";
    const std::string testlib = "run: [a], compare: {checker: j, protocol: testlib}";
    EXPECT_EQ(judge(kattis, {{}, {}}).status, Status::error);
    EXPECT_EQ(judge(kattis, {{}, {past_wall_limit(1s, true)}}).status, Status::error);
    EXPECT_EQ(judge(testlib, {{}, {exited(3)}}).status, Status::error);
    EXPECT_EQ(judge(testlib, {{}, {exited(1)}}).status, Status::failed);
    EXPECT_EQ(
        judge(testlib, {{}, {.outcome = exited(1), .errors = "Traceback (most recent call last):\n"}}).status,
        Status::error);
}

TEST_F(Judging, CreditMustLieWithinTheTestsPoints) {
    const std::string keys = "run: [a], points: 5, compare: {checker: j, protocol: testlib}";
    const TestEvidence partial = judge(keys, {{}, {.outcome = exited(7), .errors = "points 2.5 half"}});
    EXPECT_EQ(rounded(partial.credit.value().value), 2.5);
    EXPECT_EQ(partial.message, "points 2.5 half");
    EXPECT_EQ(judge(keys, {{}, {.outcome = exited(7), .errors = "points 6"}}).status, Status::error);
}

TEST_F(Judging, TestlibsPartialVerdictIsAPercentageWhateverItsExitCodeElseMeans) {
    const auto partial = [&](int percentage, int code) {
        const std::string words = "partially correct (" + std::to_string(percentage) + ") some";
        return judge("run: [a], compare: {checker: j, protocol: testlib}",
                     {{}, {.outcome = exited(code), .errors = words}});
    };
    for (const int percentage : {0, 1, 3, 7, 60, 100}) {
        EXPECT_EQ(rounded(partial(percentage, percentage).credit.value().value), percentage / 100.0);
    }
    EXPECT_EQ(partial(101, 101).status, Status::error);
    EXPECT_EQ(partial(60, 1).verdict, Verdict::wrong_answer);
}

TEST_F(Judging, AnInteractorsRejectionWinsOverACrashOnlyIfItCameFirst) {
    const std::string keys = "run: [a], interactor: {program: j, protocol: kattis}";
    EXPECT_EQ(judge(keys, {{exited(1)}, {exited(43)}}).verdict, Verdict::runtime_error);
    executor.interactor_is_first = true;
    EXPECT_EQ(judge(keys, {{exited(1)}, {exited(43)}}).verdict, Verdict::wrong_answer);
    EXPECT_EQ(judge(keys, {{exited(1)}, {exited(42)}}).verdict, Verdict::runtime_error);
}

TEST_F(Judging, AReportGivesAResultForEachListedCase) {
    const Act framework{
        .outcome = exited(1),
        .files = {{"r.xml", R"(<a><testcase name="x"/><testcase name="y"><failure/></testcase></a>)"}}};
    const auto results =
        try_test("run: [a], report: {junit: r.xml, cases: [x, y, z]}", {framework, framework}).results;
    ASSERT_EQ(results.size(), 3);
    EXPECT_EQ(results[0].status, Status::passed);
    EXPECT_EQ(results[1].verdict, Verdict::wrong_answer);
    EXPECT_EQ(results[2].message, "is missing from the report");
}

TEST_F(Judging, AFileThatCannotBeRunIsTheProgramsFaultOnlyIfItWasToMakeIt) {
    const Act missing{.fail = [] { throw CannotStart("no such file", CannotStart::Place::working_folder); }};
    EXPECT_EQ(judge("run: [./a]", {missing}).verdict, Verdict::harness_error);
    EXPECT_EQ(judge("steps: [{run: [make]}, {run: [./a]}]", {{}, missing}).verdict, Verdict::runtime_error);
}

TEST_F(Judging, OnlyAFailureThatLoadCouldExplainIsDoubtful) {
    EXPECT_TRUE(try_test("run: [a]", {{past_wall_limit(500ms, true)}}).is_doubtful);
    EXPECT_TRUE(try_test("run: [a]", {{.fail = [] { throw Starvation("overloaded"); }}}).is_doubtful);
    EXPECT_FALSE(try_test("run: [a]", {{past_wall_limit(1s, true)}}).is_doubtful);
    EXPECT_FALSE(try_test("run: [a]", {{past_wall_limit(0s, true)}}).is_doubtful);
    EXPECT_FALSE(
        try_test("run: [a], expect: {verdict: wall_limit}", {{past_wall_limit(500ms, true)}}).is_doubtful);
}

} // namespace
} // namespace usbox::testing
