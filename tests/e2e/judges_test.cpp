// Checkers, interactors and problem packages.

#include "tests/e2e/harness.hpp"

#include <fmt/core.h>

namespace usbox::testing {
namespace {

class Judges : public HarnessTest {
protected:
    // The judge is a shell script. The test has the further keys `keys`.
    Finished judged_by(const std::string& script, const std::string& keys, const Words& options = {}) {
        files.write("judge.sh", script);
        return run("programs: {j: {source: judge.sh, build: '', run: sh judge.sh}}\ntests: [{name: t, " +
                       keys + "}]",
                   options);
    }
    Row checked(const std::string& script, const char* protocol, const std::string& more = "") {
        return judged_by(
            script,
            fmt::format("run: echo out, stdin: in, expect: {{stdout: ans}}, points: 8, "
                        "compare: {{checker: j, protocol: {}, args: [flag], limits: {{wall: 2s}}}}, {}",
                        protocol, more))["t"];
    }
    Row interacting(const std::string& interactor, const std::string& program,
                    const std::string& limits = "") {
        return judged_by(interactor, fmt::format("run: '{}', limits: {{{}}}, interactor: {{program: j, "
                                                 "protocol: kattis, limits: {{wall: 2s}}}}",
                                                 program, limits))["t"];
    }
};

TEST_F(Judges, EachProtocolGetsItsFilesInItsOwnOrder) {
    EXPECT_EQ(
        checked(R"x([ "$(cat $1 $2 -) $4" = "inansout flag" ] && [ -d "$3" ] && exit 42)x", "kattis").verdict,
        "ok");
    EXPECT_EQ(checked(R"x([ "$(cat $1 $3 $2) $4" = "inansout flag" ] || exit 3)x", "testlib").verdict, "ok");
}

TEST_F(Judges, ARejectionShowsEachMessageToItsReader) {
    const Finished finished =
        judged_by("echo for staff >$3/judgemessage.txt; echo for you >$3/teammessage.txt; exit 43",
                  "run: echo, compare: {checker: j, protocol: kattis}");
    EXPECT_EQ(finished["t"].message, "stdout was rejected by the checker: for you");
    EXPECT_EQ(finished.at("/tests/0/judge_message"), R"("for staff\n")");
    EXPECT_EQ(checked("echo wrong answer 1 >&2; exit 2", "testlib").verdict, "wrong_answer");
}

TEST_F(Judges, OneThatCrashesHangsOrExitsOddlyIsAHarnessError) {
    for (const char* script : {"exit 0", "kill -ABRT $$", "sleep 20", "echo much >$3/score.txt; exit 42",
                               "echo 9 >$3/score.txt; exit 42"}) {
        EXPECT_EQ(checked(script, "kattis").verdict, "harness_error") << script;
    }
    EXPECT_EQ(checked("exit 3", "testlib").verdict, "harness_error");
    EXPECT_EQ(checked("exit 42", "testlib").verdict, "harness_error");
    files.write("judge.sh", "if");
    EXPECT_EQ(run("programs: {j: {source: judge.sh}}\ntests: [{name: t, run: echo, compare: {checker: j, "
                  "protocol: testlib}}]")["t"]
                  .verdict,
              "harness_error");
}

TEST_F(Judges, PartialScoresFollowTheScoring) {
    EXPECT_EQ(checked("echo 0.25 >$3/score_multiplier.txt; exit 42", "kattis").points, 2);
    EXPECT_EQ(checked("echo 3 >$3/score.txt; exit 42", "kattis").points, 3);
    EXPECT_EQ(checked("echo points 1.5 nearly >&2; exit 7", "testlib").points, 1.5);
    files.write("1.in", "1");
    files.write("2.in", "0.5");
    for (const auto& [scoring, score] : {std::pair("sum", "6"), {"min", "4"}, {"all", "0"}}) {
        const std::string keys = fmt::format(
            "run: cat, cases: '*.in', points: 8, scoring: {}, compare: {{checker: j, protocol: kattis}}",
            scoring);
        EXPECT_EQ(judged_by("cat >$3/score_multiplier.txt; exit 42", keys).at("/score"), score);
    }
}

TEST_F(Judges, TheProgramSeesNothingOfItsJudge) {
    const Finished finished = judged_by("read seen; [ \"$seen\" = 0 ] && exit 42; exit 43",
                                        fmt::format("run: '(ls; cat {}) | wc -c', mounts: [.], stdin: "
                                                    "secret, interactor: {{program: j, protocol: kattis}}",
                                                    files / "judge.sh"));
    EXPECT_TRUE(exits(finished, 0));
}

TEST_F(Judges, WhoEndedFirstDecides) {
    const char* reads = "read line && exit 42; exit 43";
    EXPECT_EQ(interacting(reads, "echo 1").verdict, "ok");
    EXPECT_EQ(interacting(reads, "exit 0").verdict, "wrong_answer");
    EXPECT_EQ(interacting(reads, "exit 1").verdict, "runtime_error");
    EXPECT_EQ(interacting(reads, "echo 1; cat; exit 1").verdict, "runtime_error");
    EXPECT_EQ(interacting(reads, "read line", "wall: 300ms").verdict, "wall_limit");
    EXPECT_EQ(interacting("exit 43", "sleep 20").verdict, "wrong_answer");
    EXPECT_EQ(interacting("exit 42", "head -c 1000000 /dev/zero").verdict, "ok");
    EXPECT_EQ(interacting("head -c 1000000 /dev/zero && exit 42", "true").verdict, "ok");
    EXPECT_EQ(interacting("exit 1", "cat").verdict, "harness_error");
    EXPECT_EQ(interacting("sleep 20", "true").verdict, "harness_error");
}

TEST_F(Judges, AnInteractorsRejectionStandsTwoHundredTimes) {
    for (const auto& [interactor, program] : {std::pair("exit 43", "while echo 1; do read x; done"),
                                              {"read line; exit 43", "echo 1; kill -SEGV $$"}}) {
        const std::string keys = fmt::format(
            "run: '{}', interactor: {{program: j, protocol: kattis}}, expect: {{verdict: wrong_answer}}",
            program);
        EXPECT_TRUE(exits(judged_by(interactor, keys, {"--repeat", "200"}), 0));
    }
}

TEST_F(Judges, AnInteractorThatClosesItsOutputEndsTheProgramsInput) {
    const Row row =
        interacting("printf '4\\n5\\n'; exec >&-; read lines; [ $lines = 2 ] && exit 42; exit 43", "wc -l");
    EXPECT_EQ(row.verdict, "ok") << row.message;
}

TEST_F(Judges, ATestlibInteractorsFileGoesToItsChecker) {
    files.write("talk.sh", "cat $1; echo; read reply; echo $reply >$2");
    files.write("check.sh", "[ $(cat $2) = $(cat $3) ]");
    const Finished finished = run(R"(programs: {talk: {source: talk.sh}, check: {source: check.sh}}
defaults: {stdin: 20, interactor: {program: talk, protocol: testlib}, compare: {checker: check, protocol: testlib}, expect: {stdout: 21}}
tests: [{name: right, run: 'read n; echo $((n + 1))'}, {name: wrong, run: 'read n; echo $n'}])");
    EXPECT_EQ(finished["right"].verdict, "ok");
    EXPECT_EQ(finished["wrong"].verdict, "wrong_answer");
}

TEST_F(Judges, AnUncaughtExceptionIsNoRejection) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("check.py", "raise ValueError");
    const Finished finished =
        run("programs: {check: {source: check.py}}\n"
            "tests: [{name: t, run: echo, compare: {checker: check, protocol: testlib}}]");
    EXPECT_EQ(finished["t"].verdict, "harness_error");
}

TEST_F(Judges, TheGuessingExamplePasses) {
    SKIP_WITHOUT("/usr/bin/python3");
    copy_example("guessing");
    EXPECT_TRUE(exits(run_file("suites/guessing/suite.yaml"), 0));
}

class Packages : public HarnessTest {
protected:
    Packages() {
        files.write("p/problem.yaml", "# Only a comment.\n");
        add_case("sample/1", "1", "ONE");
        add_case("secret/1", "2", "two");
        files.write("p/submissions/accepted/right.sh", right);
    }

    void add_case(const std::string& name, const char* input, const char* answer) {
        files.write("p/data/" + name + ".in", input);
        files.write("p/data/" + name + ".ans", answer);
    }
    [[nodiscard]] Finished verify() const { return harness({"verify", "p", "--out", "out"}); }

    static constexpr const char* right = "[ $(cat) = 1 ] && echo one || echo two";
};

TEST_F(Packages, EachFolderPromisesItsVerdict) {
    files.write("p/submissions/accepted/several/main.sh", ". ./library.sh; . ./included.sh");
    files.write("p/submissions/accepted/several/library.sh", right);
    files.write("p/include/bash/included.sh", "");
    files.write("p/submissions/accepted/other.adb", "");
    files.write("p/submissions/accepted/a.out", "");
    files.write("p/submissions/wrong_answer/wrong.sh", "echo one");
    files.write("p/submissions/run_time_error/crash.sh", "exit 1");
    files.write("p/submissions/time_limit_exceeded/slow.sh", "sleep 20");
    const Finished kept = verify();
    EXPECT_TRUE(exits(kept, 0));
    EXPECT_THAT(kept.out,
                AllOf(HasSubstr("no toolchain for ada"), HasSubstr("ignored submissions/accepted/a.out"),
                      HasSubstr("5 as promised, 0 not")));
    EXPECT_THAT(files.read("out/junit.xml"), HasSubstr(R"(failures="0")"));

    std::filesystem::remove(files / "p/submissions/time_limit_exceeded/slow.sh");
    files.write("p/submissions/wrong_answer/secretly_right.sh", right);
    files.write("p/submissions/accepted/unbuilt.sh", "if");
    const Finished broken = verify();
    EXPECT_TRUE(exits(broken, 1));
    EXPECT_THAT(broken.out,
                AllOf(HasSubstr("no case is WA"), HasSubstr(" CE"), HasSubstr("4 as promised, 2 not")));
}

TEST_F(Packages, DotFilesAreIgnoredAndALoneRunScriptIsAValidator) {
    files.write("p/problem.yaml", "problem_format_version: 2025-09\nname: X\nlimits: {time_limit: 1}");
    files.write("p/output_validator/run", "#!/bin/sh\nexit 42\n");
    files.write("p/submissions/accepted/folder/a.sh", "true");
    files.write("p/submissions/accepted/folder/._a.sh", "if");
    EXPECT_THAT(verify().out, HasSubstr("2 as promised, 0 not"));
}

TEST_F(Packages, ValidatorFlagsAndArgumentsAreInherited) {
    files.write("p/problem.yaml", "validator_flags: case_sensitive");
    EXPECT_THAT(verify().out, HasSubstr("sample/1 is WA"));

    files.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}");
    files.write("p/data/secret/test_group.yaml",
                "output_validator_args: [float_tolerance, '0.1']\nargs: ['1.05']");
    files.write("p/data/sample/1.yaml", "args: [one]");
    add_case("secret/1", "", "1");
    files.write("p/data/secret/1.files/given", "");
    files.write("p/submissions/accepted/right.sh", "[ $1 = one ] || cat given; echo $1");
    EXPECT_TRUE(exits(verify(), 0));
}

TEST_F(Packages, OldGroupsAreScoredByTheirGraderFlags) {
    files.write("p/problem.yaml", "type: scoring");
    files.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample");
    files.write("p/data/secret/testdata.yaml", "grader_flags: accept_if_any_accepted\naccept_score: 5");
    files.write("p/data/secret/group/testdata.yaml", "grader_flags: min\naccept_score: 30");
    add_case("secret/group/1", "1", "one");
    add_case("secret/group/2", "1", "one");
    files.write("p/submissions/partially_accepted/half.sh", "echo one");
    const Finished finished = verify();
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_EQ(finished.at("/submissions/0/score"), "35");
    EXPECT_EQ(finished.at("/submissions/1/score"), "30");
}

TEST_F(Packages, OneThatItsOwnSolutionsFailGradesNobody) {
    files.write("class/a.sh", right);
    files.write("class/b.sh", right);
    EXPECT_TRUE(exits(harness({"grade", "p", "class", "--out", "good"}), 0));
    add_case("secret/1", "2", "a slip of the pen");
    EXPECT_TRUE(exits(harness({"grade", "p", "class", "--out", "out"}), 2));
    EXPECT_FALSE(files.has("out/grades.csv"));
}

TEST_F(Packages, AFeatureThatIsLackingIsAnError) {
    for (const char* problem : {"problem_format_version: 2025-09\ntype: multi-pass", "validation: custom",
                                "validator_flags: fuzzy", "limts: {}", "problem_format_version: 2031-01"}) {
        files.write("p/problem.yaml", problem);
        EXPECT_TRUE(exits(verify(), 2)) << problem;
    }
    files.write("p/problem.yaml", "");
    files.write("p/data/testdata.yaml", "grading: custom");
    EXPECT_THAT(verify().err, HasSubstr("testdata.yaml:1:10: error: a custom grader is not supported"));
}

TEST_F(Packages, TheExampleIsVerifiedAndGradesAClass) {
    SKIP_WITHOUT("/usr/bin/python3");
    copy_example("package");
    EXPECT_TRUE(exits(harness({"verify", "suites/package"}), 0));
    files.write("class/a/mine.py", files.read("suites/package/submissions/partial/small_divisors.py"));
    files.write("class/b.sh", "echo 2");
    const Finished finished = harness({"grade", "suites/package", "class", "--out", "out"});
    EXPECT_EQ(finished.at("/submissions/0/score"), "70");
    EXPECT_EQ(finished.at("/submissions/1/score"), "0");
    EXPECT_THAT(files.read("out/feedback/b.txt"),
                AllOf(HasSubstr("secret/1-small/1"), Not(HasSubstr("proper divisor"))));
}

} // namespace
} // namespace usbox::testing
