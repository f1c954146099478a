// Slips in a gate's suite or command line, none of which may turn it green or go unmentioned.

#include "tests/e2e/harness.hpp"

#include <string>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

class GateMistakes : public HarnessTest {};

TEST_F(GateMistakes, ARunMayNotReplaceItsOwnBaseline) {
    files.write("suite.yaml", "tests: [{name: t, run: 'true'}]");
    ASSERT_TRUE(exits(harness({"suite.yaml", "--out", "same"}), 0));
    const std::string baseline = files.read("same/results.json");
    files.write("suite.yaml", "tests: [{name: t, run: 'false'}]");
    ASSERT_TRUE(exits(harness({"suite.yaml", "--shard", "1/1", "--out", "part"}), 1));
    for (const Words& command : {Words{"suite.yaml"}, Words{"merge", "part"}}) {
        const Finished finished =
            harness(command + Words{"--out", "same/", "--baseline", "./same/results.json"});
        EXPECT_TRUE(exits(finished, 2));
        EXPECT_THAT(finished.err, HasSubstr("would replace"));
        EXPECT_EQ(files.read("same/results.json"), baseline);
    }
}

TEST_F(GateMistakes, ASubmissionNeverWritesTheAnswers) {
    files.write("own/main.sh", "echo right");
    files.write("other/main.sh", "echo wrong");
    files.write("answer", "right\n");
    const Finished finished = run("reference: own\nprograms: {p: {submission: [main.sh]}}\n"
                                  "tests: [{name: t, program: p, expect: {stdout: {file: answer}}}]",
                                  {"--update-expected", "--submission", "other"});
    EXPECT_TRUE(exits(finished, 2));
    EXPECT_EQ(files.read("answer"), "right\n");
}

TEST_F(GateMistakes, AKnownFailureThatGetsGraverFailsUntilItIsAccepted) {
    files.write("base.json", run("tests: [{name: t, run: 'false', known_failure: bug}]").json);
    const std::string crashing = "tests: [{name: t, run: 'kill -SEGV $$', known_failure: bug}]";
    const Finished graver = run(crashing, {"--baseline", "base.json"});
    EXPECT_TRUE(exits(graver, 1));
    EXPECT_EQ(graver["t"].status, "failed");
    EXPECT_THAT(graver.out, HasSubstr("0 passed, 1 failed"));
    files.write("base.json", graver.json);
    EXPECT_TRUE(exits(run(crashing, {"--baseline", "base.json"}), 0));
}

TEST_F(GateMistakes, ABareModeInheritsOnlyTheReplacements) {
    const Finished finished = run(R"(
defaults: {run: cat, stdin: '"12 ms"', compare: {ignore_case: true, replace: [{regex: '\d+ ms', with: TIME}]}}
tests:
- {name: exact, compare: exact, expect: {stdout: '"TIME"'}}
- {name: json, compare: json, expect: {stdout: ' "TIME" '}}
- {name: step, steps: [{compare: exact}], expect: {stdout: '"TIME"'}}
- {name: case, compare: exact, expect: {stdout: '"time"'}}
- {name: undone, compare: {replace: []}, expect: {stdout: '"TIME"'}}
- {name: broken, compare: json, stdin: '["a", 12 ms]', expect: {stdout: '[]'}}
)");
    for (const char* name : {"exact", "json", "step"}) {
        EXPECT_EQ(finished[name].status, "passed") << name;
    }
    EXPECT_EQ(finished["case"].verdict, "wrong_answer");
    EXPECT_EQ(finished["undone"].verdict, "wrong_answer");
    EXPECT_THAT(finished["broken"].message, HasSubstr("after the replacements"));
}

TEST_F(GateMistakes, OnlyAWhollySkippedEntryMayLackItsBinary) {
    for (const std::string name : {"a.in", "a.out", "b.in", "b.out"}) {
        files.write("data/" + name, "");
    }
    const Finished skipped = run(R"(tests:
- {name: one, binary: ./absent, skip: not built}
- {name: all, binary: ./absent, cases: data/*.in, skip: {"*": not built}}
)");
    EXPECT_TRUE(exits(skipped, 0));
    EXPECT_EQ(skipped["one"].status, "skipped");
    EXPECT_EQ(skipped["all/b"].status, "skipped");
    const Finished partly = run("tests: [{name: t, binary: ./absent, cases: data/*.in, skip: {a: slow}}]");
    EXPECT_TRUE(exits(partly, 2));
    EXPECT_THAT(partly.err, HasSubstr("absent"));
}

TEST_F(GateMistakes, AWordForFalseIsNoReason) {
    for (const std::string word : {"0", "Off", "null", "~"}) {
        const Finished finished = run(fmt::format(
            "defaults: {{run: 'false'}}\ntests: [{{name: s, skip: {0} }}, {{name: k, known_failure: {0} }}]",
            word));
        EXPECT_EQ(finished["s"].status, "failed") << word;
        EXPECT_EQ(finished["k"].status, "failed") << word;
    }
}

TEST_F(GateMistakes, AnExclusionThatNamesNothingGetsANote) {
    const std::string yaml = "defaults: {run: 'true'}\ntests: [{name: a}, {name: b, tags: [slow]}]";
    const Finished mistyped = run(yaml, {"--exclude-tag", "slwo", "--exclude", "c*"});
    EXPECT_TRUE(exits(mistyped, 0));
    EXPECT_THAT(mistyped.out,
                AllOf(HasSubstr("--exclude-tag: no test has"), HasSubstr("--exclude: no test matches")));
    const Finished right = run(yaml, {"--exclude-tag", "slow", "--exclude", "b*"});
    EXPECT_TRUE(exits(right, 0));
    EXPECT_THAT(right.out, Not(HasSubstr("no test")));
}

} // namespace
} // namespace usbox::testing
