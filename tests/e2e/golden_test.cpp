// A project's golden tests as a gate: waivers, tags, replacements, updates, baselines and coverage.

#include "tests/e2e/grading.hpp"

#include <filesystem>
#include <string>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

class Golden : public Grading {
protected:
    void write_cases() const {
        for (const char* name : {"a", "big1", "big2", "wrong"}) {
            files.write(fmt::format("t/{}.in", name), "1\n");
            files.write(fmt::format("t/{}.ans", name), name == std::string("wrong") ? "2\n" : "1\n");
        }
    }
    [[nodiscard]] Finished on_github(const std::string& yaml, const Words& options = {}) const {
        files.write("suite.yaml", yaml);
        return start(Words{"env", "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary.md",
                           "bin/usbox-harness", "suite.yaml", "--out", "out"} +
                     options)
            .wait();
    }
    void expect_green(const Finished& finished) const {
        EXPECT_TRUE(exits(finished, 0));
        EXPECT_THAT(finished.out, Not(HasSubstr("::error")));
        EXPECT_THAT(files.read("out/junit.xml"),
                    AllOf(Not(HasSubstr("<failure")), HasSubstr("failures=\"0\"")));
    }
};

TEST_F(Golden, AKnownFailureKeepsTheGateGreenUntilItPasses) {
    write_cases();
    const std::string yaml =
        "tests: [{name: t, run: cat, cases: t/*.in, known_failure: {wrong: bug 7}, skip: {big*: slow}}]";
    const Finished green = on_github(yaml);
    expect_green(green);
    EXPECT_THAT(green["t/wrong"].message, StartsWith("known failure (bug 7): stdout line 1"));
    EXPECT_EQ(green["t/big2"].status, "skipped");
    EXPECT_THAT(green.out, HasSubstr("2 passed (1 known failure), 2 skipped"));

    EXPECT_TRUE(exits(run(yaml, {"--update-expected"}), 0));
    EXPECT_EQ(files.read("t/wrong.ans"), "2\n");
    files.write("t/wrong.ans", "1\n");
    const Finished red = on_github(yaml);
    EXPECT_TRUE(exits(red, 1));
    EXPECT_THAT(red.out, HasSubstr("remove its known_failure"));
}

TEST_F(Golden, AHarnessErrorIsNoKnownFailure) {
    EXPECT_TRUE(exits(run("tests: [{name: t, binary: no-such-program, known_failure: x, retries: 1}]"), 3));
}

TEST_F(Golden, AMisspeltCaseOrTagIsRefused) {
    write_cases();
    EXPECT_THAT(run("tests: [{name: t, run: cat, cases: t/*.in, skip: {wronk: x}}]").err,
                AllOf(HasSubstr("suite.yaml:1:"), HasSubstr("did you mean \"wrong\"")));
    EXPECT_THAT(run("tests: [{name: t, run: cat, tags: slow}]", {"--tag", "slwo"}).err,
                HasSubstr("\"slow\""));
}

TEST_F(Golden, TagsAndExclusionChooseSingleCases) {
    write_cases();
    const auto listed = [&](const Words& options) {
        return run("tests:\n- {name: first, run: cat, tags: slow}\n"
                   "- {name: t, run: cat, cases: t/*.in, tags: [cases, {big*: slow}]}\n"
                   "- {name: last, run: cat, needs: first}",
                   options + Words{"--list"})
            .out;
    };
    EXPECT_EQ(listed({"--tag", "slow"}), "first\nt/big1\nt/big2\n");
    EXPECT_EQ(listed({"--tag", "cases", "--exclude-tag", "slow", "--exclude", "*/w*"}), "t/a\n");
    EXPECT_EQ(listed({"--exclude", "t", "--exclude", "first"}), "first\nlast\n");
}

TEST_F(Golden, AFrameworksCasesHaveGatesOfTheirOwn) {
    files.write(
        "r.xml",
        "<testsuite><testcase name='a'/><testcase name='b'><failure/></testcase>"
        "<testcase name='c'><failure/></testcase><testcase name='d'><failure/></testcase></testsuite>");
    const std::string yaml =
        "tests: [{name: u, files: r.xml, run: cp r.xml out.xml, report: {junit: out.xml},"
        " known_failure: {b: x}, skip: {c: y}}]";
    EXPECT_TRUE(exits(run(yaml), 1));
    expect_green(on_github(yaml, {"--exclude", "u/d"}));
}

TEST_F(Golden, ATestThatPassesOnARetryIsFlakyAndHasPassed) {
    // Some of these fail at first, and none fails every time, but for one run in 2^39.
    for (int index = 0; index < 40; ++index) {
        files.write(fmt::format("t/{}.in", index), "");
    }
    files.write("toss.sh", "[ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ]");
    const Finished finished = on_github("tests: [{name: t, cases: t/*.in, files: toss.sh, run: sh toss.sh, "
                                        "retries: 50, expect: {exit_code: 0}}]");
    expect_green(finished);
    EXPECT_THAT(finished.json, AllOf(HasSubstr("\"flaky\":true"), HasSubstr("flaky: passed on try")));
    EXPECT_THAT(finished.out, AllOf(HasSubstr("FLAKY"), HasSubstr("::warning")));
}

TEST_F(Golden, StudentsAreJudgedAsUsualOnAKnownFailure) {
    files.write("hw.yaml", R"(reference: model
programs: {p: {submission: [main.sh], build: '', run: sh main.sh}}
defaults: {program: p}
tests:
- {name: one, args: [1], expect: {stdout: 1}}
- {name: two, args: [2], expect: {stdout: 2}, known_failure: the model is wrong}
- {name: three, args: [3], expect: {stdout: 4}, skip: a bad test}
)");
    files.write("model/main.sh", half);
    files.write("class/ada/main.sh", right);
    files.write("class/bob/main.sh", half);
    const Finished finished = grade("class");
    EXPECT_EQ(scores(finished), "ada=2 bob=1");
    EXPECT_EQ(finished.at("/submissions/0/max_score"), "2");
    EXPECT_THAT(finished.at("/notes"), AllOf(HasSubstr("known to fail"), HasSubstr("counts for nobody")));
    EXPECT_TRUE(exits(run_file("hw.yaml", {"--submission", "class/bob"}), 1));
}

TEST_F(Golden, AnUpdateRewritesOnlyTheTextsInTheSuite) {
    const auto suite_with = [](const char* first, const char* second) {
        return fmt::format(
            "# top\r\ndefaults: {{compare: {{replace: [{{regex: '\\d+ ms', with: TIME}}]}}}}\r\ntests:\r\n"
            "- name: a # why\r\n  run: echo took $$ ms; echo done\r\n  expect:\r\n    stdout: {}\r\n"
            "- {{name: b, run: printf new >&2, expect: {{stderr: {}}}}}\r\n"
            "- {{name: c, run: echo 5 ms, expect: {{stdout: '7 ms'}}}}\r\n",
            first, second);
    };
    EXPECT_TRUE(exits(run(suite_with("''", "old"), {"--update-expected"}), 0));
    EXPECT_EQ(files.read("suite.yaml"), suite_with("|\r\n      took TIME\r\n      done", "new"));
    EXPECT_TRUE(exits(run_file("suite.yaml"), 0));
}

TEST_F(Golden, ASharedTextIsRewrittenOnlyIfAllItsTestsAgree) {
    const std::string yaml =
        "defaults: {expect: {stdout: 1}}\ntests: [{name: a, run: echo 1}, {name: b, run: echo 2}]";
    for (const Words& options : {Words{}, Words{"--filter", "b"}}) {
        const Finished finished = run(yaml, options + Words{"--update-expected"});
        EXPECT_TRUE(exits(finished, 1));
        EXPECT_THAT(finished["b"].message, HasSubstr("line 1, which was not updated"));
        EXPECT_EQ(files.read("suite.yaml"), yaml);
    }
}

TEST_F(Golden, AnUpdateMakesNoFileThatNothingCompares) {
    files.write("t/a.in", "");
    EXPECT_TRUE(exits(run("tests: [{name: t, cases: t/*.in, run: echo no; exit 1, expect: {exit_code: 1}}]",
                          {"--update-expected"}),
                      0));
    EXPECT_FALSE(files.has("t/a.ans"));
}

TEST_F(Golden, JsonIsComparedByValue) {
    const std::string yaml = R"(defaults: {compare: json, run: [echo, '{"b": 1.001, "a": [2]}']}
tests:
- {name: near, compare: {tolerance: 0.01}, expect: {stdout: '{"a":[2],"b":1}'}}
- {name: wrong, expect: {stdout: '{"a":[3],"b":1}'}}
- {name: errors, run: echo 1; echo no good >&2, expect: {stdout: 1.0, stderr: no good}}
- {name: bad answer, expect: {stdout: '{'}}
- {name: bad output, run: echo oops, expect: {stdout: '{}'}}
)";
    const Finished finished = run(yaml);
    EXPECT_EQ(finished["near"].status, "passed");
    EXPECT_EQ(finished["wrong"].message, "stdout line 1: at .a[0]: expected 3, got 2");
    EXPECT_EQ(finished["errors"].status, "passed");
    EXPECT_EQ(finished["bad answer"].verdict, "harness_error");
    EXPECT_EQ(finished["bad output"].verdict, "wrong_answer");
    EXPECT_EQ(run(yaml, {"--update-expected"})["bad output"].verdict, "wrong_answer");
}

TEST_F(Golden, ABaselineSeesAFailureGetWorseAlsoOnMerge) {
    const auto suite_with = [](const char* bad, const char* last = "last") {
        return fmt::format(
            "tests: [{{name: good, run: 'true'}}, {{name: bad, run: '{}', expect: {{stdout: 1}}}},"
            " {{name: known, run: 'false', known_failure: x}}, {{name: {}, run: 'true'}}]",
            bad, last);
    };
    const auto merged = [&](const std::string& yaml) {
        files.write("suite.yaml", yaml);
        shell("for k in 1 2; do bin/usbox-harness suite.yaml --shard $k/2 --out part$k || :; done");
        return harness({"merge", "part1", "part2", "--out", "out", "--baseline", "base.json"});
    };
    files.write("base.json", run(suite_with("echo 2")).json);
    const Finished same = on_github(suite_with("echo 3"), {"--baseline", "base.json"});
    expect_green(same);
    EXPECT_EQ(same.at("/tests/1/change"), "\"same\"");
    expect_green(merged(suite_with("echo 3")));

    const Finished crashed = merged(suite_with("kill -SEGV $$"));
    EXPECT_TRUE(exits(crashed, 1));
    EXPECT_EQ(crashed.at("/tests/1/change"), "\"worse\"");
    const Finished renamed = merged(suite_with("echo 1", "other"));
    EXPECT_TRUE(exits(renamed, 1));
    EXPECT_EQ(renamed.at("/tests/1/change") + renamed.at("/tests/3/change"), "\"fixed\"\"new\"");
    EXPECT_EQ(renamed.at("/vanished"), "[\"last\"]");
    EXPECT_THAT(files.read("out/junit.xml"),
                AllOf(HasSubstr("failures=\"1\""), HasSubstr("type=\"vanished\"")));
}

class GoldenInEachSetting : public InEachSetting {};
INSTANTIATE_TEST_SUITE_P(Modes, GoldenInEachSetting, ::testing::ValuesIn(all_settings()), name_of_setting);

TEST_P(GoldenInEachSetting, TheFoldersPathsCompareAlike) {
    EXPECT_TRUE(exits(run(R"(tests:
- name: t
  run: pwd | tee f; echo "$TMPDIR/x" >&2
  expect: {stdout: /box, stderr: {regex: ^/tmp/x$}, files: {f: /box}}
)"),
                      0));
}

class Covered : public Grading {
protected:
    // Line 3 runs once in each of the 12 tests.
    [[nodiscard]] Finished cover(const std::string& compiler, const std::string& folder = "b") const {
        files.write(
            "b/p.c",
            "int main(int count, char** words) {\n  if (count > 1)\n    return 0;\n  return !words;\n}\n");
        for (int index = 0; index < 12; ++index) {
            files.write(fmt::format("t/{}.in", index), "");
        }
        shell(fmt::format("cd b; [ -f p ] || {{ {0} -c p.c; {0} p.o -o p; }}", compiler));
        return run("tests: [{name: t, binary: b/p, args: [x], cases: t/*.in, expect: {stdout: ''}}]",
                   {"--coverage", folder, "-j3"});
    }
};

TEST_F(Covered, GcovCountsAddUpOverTestsAndRuns) {
    SKIP_WITHOUT("/usr/bin/gcc", "/usr/bin/gcov");
    EXPECT_TRUE(exits(cover("gcc --coverage"), 0));
    EXPECT_THAT(cover("").out, HasSubstr("wrote 1 .gcda file"));
    // The program's own runtime must be able to add to the file too.
    shell("cd b; ./p x; gcov p.c");
    EXPECT_THAT(files.read("b/p.c.gcov"),
                AllOf(HasSubstr("Runs:25"), HasSubstr(" 25:    3:"), HasSubstr("#####:    4:")));
}

TEST_F(Covered, NothingIsWrittenOutsideTheGivenFolder) {
    SKIP_WITHOUT("/usr/bin/gcc", "/usr/bin/gcov");
    EXPECT_THAT(cover("gcc --coverage", "t").out, HasSubstr("left out what was compiled outside"));
    EXPECT_FALSE(files.has("b/p.gcda"));
}

TEST_F(Covered, EachTestLeavesAnLlvmProfile) {
    SKIP_WITHOUT("/usr/bin/clang-19", "/usr/bin/llvm-profdata-19", "/usr/lib/llvm-19/lib/clang/19/lib/linux");
    EXPECT_TRUE(exits(cover("clang-19 -fprofile-instr-generate"), 0));
    shell("llvm-profdata-19 merge -o all b/profraw/*.profraw; llvm-profdata-19 show --all-functions all "
          ">shown");
    EXPECT_THAT(files.read("shown"), HasSubstr("Function count: 12"));
}

TEST_F(Covered, LinksAndOtherFilesAreNotHandedBack) {
    files.write("b/p.gcno", "notes");
    files.write("canary", "secret");
    const Finished finished = run(fmt::format(R"(tests:
- name: t
  run: d=$GCOV_PREFIX{0}; mkdir -p $d; echo junk >$d/p.gcda; echo junk >$d/x.sh; ln -s {1} $d/l.profraw; mkfifo $d/f.gcda
)",
                                              files / "b", files / "canary"),
                                  {"--coverage", "b"});
    EXPECT_THAT(finished.out, AllOf(HasSubstr("no counts came back"), HasSubstr("left out")));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(files / "b"), {}), 1);
}

} // namespace
} // namespace usbox::testing
