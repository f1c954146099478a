// Baselines, repeats, and what GitHub Actions is told.

#include "tests/e2e/harness.hpp"

namespace usbox::testing {
namespace {

class Gates : public HarnessTest {
protected:
    static std::string suite_of(const std::string& tests) {
        return "name: s\ndefaults: {binary: bin/act}\ntests: [" + tests + "]";
    }
    void set_baseline(const std::string& tests) const { files.write("base.json", run(suite_of(tests)).json); }
    [[nodiscard]] Finished gate(const std::string& tests, const Words& options = {}) const {
        return run(suite_of(tests), Words{"--baseline", "base.json"} + options);
    }
};

TEST_F(Gates, OnlyWhatGotWorseFails) {
    set_baseline("{name: good}, {name: bad, args: [exit, 1]}");
    EXPECT_TRUE(exits(gate("{name: good}, {name: bad, args: [exit, 1]}"), 0));
    EXPECT_TRUE(exits(gate("{name: good}, {name: bad, args: [exit, 1]}", {"--filter", "bad"}), 0));
    const Finished better = gate("{name: good}, {name: bad}, {name: new}");
    EXPECT_TRUE(exits(better, 0));
    EXPECT_THAT(better.out, HasSubstr("fixed: bad"));
    for (const auto& [tests, reason] :
         {std::pair("{name: good, args: [exit, 1]}, {name: bad}", "good now fails"),
          {"{name: bad}", "good has vanished"},
          {"{name: good}, {name: bad}, {name: new, args: [exit, 1]}", "new is new, and fails"}}) {
        const Finished worse = gate(tests);
        EXPECT_TRUE(exits(worse, 1));
        EXPECT_THAT(worse.out, HasSubstr(reason));
    }
}

TEST_F(Gates, GrowthFailsOnlyPastAGivenThreshold) {
    set_baseline("{name: t, args: [burn, 20, heap, 4]}");
    const std::string grown = "{name: t, args: [burn, 400, heap, 40]}";
    EXPECT_TRUE(exits(gate(grown), 0));
    EXPECT_TRUE(exits(gate(grown, {"--max-cpu-growth", "9000%"}), 0));
    for (const char* option : {"--max-cpu-growth", "--max-memory-growth"}) {
        const Finished finished = gate(grown, {option, "50%"});
        EXPECT_TRUE(exits(finished, 1));
        EXPECT_THAT(finished["t"].message, AllOf(HasSubstr("grew from"), HasSubstr("3 more runs")));
    }
}

TEST_F(Gates, ALowerScoreFromACheckerIsWorse) {
    const std::string yaml =
        "programs: {check: {source: check.sh}}\n"
        "tests: [{name: t, run: echo, compare: {checker: check, protocol: kattis}, points: 5}]";
    files.write("check.sh", "echo 4 >$3/score.txt; exit 42");
    files.write("base.json", run(yaml).json);
    EXPECT_TRUE(exits(run(yaml, {"--baseline", "base.json"}), 0));
    files.write("check.sh", "echo 3 >$3/score.txt; exit 42");
    EXPECT_TRUE(exits(run(yaml, {"--baseline", "base.json"}), 1));
}

TEST_F(Gates, ABadBaselineIsRefused) {
    for (const char* text : {"", "{}", "[1]", R"({"format": 1, "suite": "other", "tests": []})"}) {
        files.write("base.json", text);
        const Finished finished = gate("{name: t}");
        EXPECT_TRUE(exits(finished, 2));
        EXPECT_THAT(finished.err, HasSubstr("base.json"));
    }
}

TEST_F(Gates, RepeatNamesFlakyTests) {
    files.write("toss.sh", "[ $(od -An -N1 -tu1 /dev/urandom) -lt 128 ]");
    const Finished finished =
        run("tests: [{name: coin, files: [toss.sh], run: sh toss.sh}, {name: steady, binary: bin/act}]",
            {"--repeat", "30"});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_THAT(finished["coin"].message, StartsWith("flaky: passed "));
    EXPECT_EQ(finished["steady"].status, "passed");
}

TEST_F(Gates, GitHubGetsAnnotationsAndASummaryInWhichNamesStayText) {
    files.write("suite.yaml", "tests:\n- {name: 'a,<b>|', binary: bin/act, args: [exit, 1]}");
    files.write("summary.md", "earlier\n");
    const Finished finished = start({"env", "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=summary.md",
                                     "bin/usbox-harness", "suite.yaml"})
                                  .wait();
    EXPECT_THAT(finished.out, HasSubstr("\n::error file=suite.yaml,line=2,title=a%2C<b>|::runtime_error: "));
    EXPECT_THAT(files.read("summary.md"),
                AllOf(StartsWith("earlier\n"), HasSubstr("| a,&#60;b&#62;&#124; |")));
}

} // namespace
} // namespace usbox::testing
