// What a baseline, a waiver or a stored result must not hide.

#include "tests/e2e/harness.hpp"

#include <filesystem>
#include <iterator>
#include <string>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

class Baselines : public HarnessTest {
protected:
    [[nodiscard]] Finished gate(const std::string& yaml, const Words& options = {}) const {
        return run(yaml, Words{"--baseline", "base.json"} + options);
    }
};

TEST_F(Baselines, ATestThatOnlyGrewHasPassedForTheNextRun) {
    const auto suite_with = [](const std::string& arguments) {
        return "tests: [{name: t, binary: bin/act, args: [" + arguments + "]}]";
    };
    const Words threshold{"--max-memory-growth", "50%"};
    files.write("base.json", run(suite_with("heap, 1")).json);
    const Finished grown = gate(suite_with("heap, 40"), threshold);
    ASSERT_TRUE(exits(grown, 1));
    files.write("base.json", grown.json);
    EXPECT_TRUE(exits(gate(suite_with("heap, 40"), threshold), 0));
    EXPECT_THAT(gate(suite_with("heap, 100"), threshold).out, HasSubstr("worse: t now fails"));
    EXPECT_THAT(gate("tests: [{name: t, run: echo 1, expect: {stdout: 2}}]").out,
                HasSubstr("worse: t now fails"));
}

TEST_F(Baselines, ATestThatWasMeantToGetAnotherVerdictFailsAsBefore) {
    const std::string suite = "tests: [{name: t, run: 'true', expect: {verdict: runtime_error}}]";
    files.write("base.json", run(suite).json);
    EXPECT_THAT(gate(suite).out, HasSubstr("0 worse, 0 fixed, 1 failing as before"));
}

TEST_F(Baselines, ShardsOfSomeTestsMissNoVanishedTest) {
    const std::string kept =
        "tests: [{name: a, run: 'true'}, {name: b, run: 'true'}, {name: z, run: 'true', tags: [slow]}";
    files.write("base.json", run(kept + ", {name: gone, run: 'true'}]").json);
    EXPECT_EQ(gate(kept + "]", {"--exclude-tag", "slow"}).at("/vanished"), "[\"gone\"]");
    for (const std::string index : {"1", "2"}) {
        ASSERT_TRUE(exits(harness({"suite.yaml", "--exclude-tag", "slow", "--shard", index + "/2", "--out",
                                   "part" + index}),
                          0));
    }
    const Finished merged = harness({"merge", "part1", "part2", "--out", "out", "--baseline", "base.json"});
    EXPECT_TRUE(exits(merged, 1));
    EXPECT_EQ(merged.at("/vanished"), "[\"gone\"]");
}

TEST_F(Baselines, LostCreditCountsWhateverThePoints) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("check.py", R"(import sys
with open(sys.argv[3] + "/score_multiplier.txt", "w") as file:
    file.write(sys.stdin.read())
sys.exit(42)
)");
    const std::string suite = R"(vars: {share: "0.5"}
programs: {check: {source: check.py}}
defaults: {run: "echo ${share}", compare: {checker: check, protocol: kattis}}
tests: [{name: plain, points: 4}, {name: bonus, points: 4, extra: true}, {name: style, penalty: 4},
        {name: slight, points: 0.001}, {name: free, points: 0}])";
    files.write("base.json", run(suite).json);
    EXPECT_TRUE(exits(gate(suite), 0));
    EXPECT_TRUE(exits(gate(suite, {"--set", "share=0.75"}), 0));
    EXPECT_THAT(gate(suite, {"--set", "share=0.25"}).out,
                AllOf(HasSubstr("plain earns less"), HasSubstr("bonus earns less"),
                      HasSubstr("style earns less"), HasSubstr("slight earns less"),
                      HasSubstr("free earns less")));
}

TEST_F(Baselines, AScoreInPointsIsAPartOfWhatTheTestIsWorth) {
    files.write("check.sh", R"(cat >"$3/score.txt"; exit 42)");
    const auto earning = [](double points, int worth) {
        return fmt::format("programs: {{c: {{source: check.sh}}}}\n"
                           "tests: [{{name: t, run: echo {}, points: {}, "
                           "compare: {{checker: c, protocol: kattis}}}}]",
                           points, worth);
    };
    files.write("base.json", run(earning(8, 10)).json);
    EXPECT_TRUE(exits(gate(earning(5, 5)), 0));
    EXPECT_TRUE(exits(gate(earning(16, 20)), 0));
    EXPECT_TRUE(exits(gate(earning(7, 10)), 1));
    EXPECT_TRUE(exits(gate(earning(8, 100)), 1));
    files.write("base.json", run(earning(0.6667, 1)).json);
    EXPECT_TRUE(exits(gate(earning(6.667, 10)), 0));
}

using Waivers = HarnessTest;

TEST_F(Waivers, AKnownFailureExcusesABuildErrorOnlyInAnEntryThatOnlyBuilds) {
    SKIP_WITHOUT("/usr/bin/gcc");
    files.write("p.c", "broken");
    const Finished finished = run(R"(programs: {p: {source: p.c}}
tests:
- {name: builds, uses: p, known_failure: x}
- {name: runs, program: p, expect: {stdout: ok}, known_failure: x})");
    EXPECT_EQ(finished["builds"].status, "passed");
    EXPECT_EQ(finished["runs"].status, "failed");
}

TEST_F(Waivers, AFailureThatHadNoRetriesIsNotReused) {
    const std::string start = "tests: [{name: t, run: 'false', retries: 1";
    EXPECT_TRUE(exits(run(start + ", known_failure: x}]"), 0));
    EXPECT_EQ(run(start + "}]", {"--reuse"}).at("/tests/0/reused"), "false");
    EXPECT_EQ(run(start + "}]", {"--reuse"}).at("/tests/0/reused"), "true");
}

using Profiles = HarnessTest;

TEST_F(Profiles, SparseOnesTakeNoMoreOfTheHostThanTheDiskLimit) {
    std::filesystem::create_directory(files / "b");
    const Finished finished = run(R"(tests:
- name: t
  limits: {disk: 2MB}
  run: |
    mkdir -p $GCOV_PREFIX; cd $GCOV_PREFIX
    for i in 1 2 3 4; do printf '\201rforpl\377' >$i.profraw; truncate -s 900K $i.profraw; done
)",
                                  {"--coverage", "b"});
    EXPECT_THAT(finished.out, HasSubstr("left out what is past its test's disk limit"));
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(files / "b/profraw"), {}), 2);
}

} // namespace
} // namespace usbox::testing
