#include "harness/runner/result_key.hpp"
#include "tests/unit/planned_suite.hpp"

namespace usbox::testing {
namespace {

class Keys : public ::testing::Test {
protected:
    Keys() {
        for (const char* name : {"p.sh", "check.sh", "data/1.in", "data/1.ans", "extra.txt"}) {
            files.write(name, name);
        }
    }

    // Of the test t/1, which has `keys` beside its program and its cases. `before` are other entries.
    [[nodiscard]] std::string key(const std::string& keys = "", const std::string& before = "") const {
        PlannedSuite planned(files, "programs: {p: {source: p.sh}, c: {source: check.sh}}\ntests:\n" +
                                        before + "- {name: t, program: p, cases: data/*.in, " + keys + "}\n");
        planned.toolchain = toolchain;
        ResultKeys result_keys(planned.suite, planned.fixed, modes);
        const std::string plan_key = result_keys.for_plan(planned.plan(planned.suite.entries.size() - 1));
        return result_keys.for_test(plan_key, planned.suite.tests.back());
    }

    Workspace files;
    Modes modes;
    std::string toolchain = "gcc 12";
};

TEST_F(Keys, IgnoreWhatCannotChangeAResult) {
    EXPECT_THAT(key(), Not(IsEmpty()));
    for (const char* keys : {"points: 7", "hidden: true", "scoring: all"}) {
        EXPECT_EQ(key(keys), key()) << keys;
    }
    EXPECT_EQ(key("needs: [first]", "- {name: first, run: [a]}\n"), key());
}

TEST_F(Keys, DifferForEachSettingThatCanChangeAResult) {
    std::set<std::string> seen{key()};
    for (const char* keys :
         {"args: [a]", "args: [a, b]", "args: [ab]", "env: {A: b}", "limits: {cpu: 1s}",
          "limits: {cpu: 1001ms}", "limits: {memory: 65MiB}", "limits: {grace: 1s}", "network: loopback",
          "compare: exact", "compare: {tolerance: 0.1}", "compare: {checker: c, protocol: kattis}",
          "compare: {checker: c, protocol: testlib}", "expect: {exit_code: 1}", "expect: {stderr: x}",
          "expect: {verdict: wrong_answer}", "files: [extra.txt]"}) {
        EXPECT_TRUE(seen.insert(key(keys)).second) << keys;
    }
}

TEST_F(Keys, FollowTheContentsOfEachFileAndTheHost) {
    const std::string keys = "files: [extra.txt], compare: {checker: c, protocol: kattis}";
    std::set<std::string> seen{key(keys)};
    for (const char* name : {"p.sh", "check.sh", "data/1.in", "data/1.ans", "extra.txt"}) {
        files.write(name, name);
        EXPECT_TRUE(seen.contains(key(keys))) << name << " was saved again unchanged";
        files.write(name, "changed");
        EXPECT_TRUE(seen.insert(key(keys)).second) << name;
    }
    toolchain = "gcc 13";
    EXPECT_TRUE(seen.insert(key(keys)).second);
    modes.isolation = Isolation::landlock;
    EXPECT_TRUE(seen.insert(key(keys)).second);
}

TEST_F(Keys, OutlastAFileThatIsGoneAndAreEmptyForAFailedBuild) {
    const PlannedSuite planned(
        files, "programs: {p: {source: p.sh}}\ntests: [{name: t, program: p, cases: data/*.in}]");
    ResultKeys keys(planned.suite, planned.fixed, modes);
    const std::string plan_key = keys.for_plan(planned.plan());
    const usbox::Test& test = planned.suite.tests.front();
    const std::string before = ResultKeys(planned.suite, planned.fixed, modes).for_test(plan_key, test);
    std::filesystem::remove(files / "data/1.ans");
    EXPECT_NE(before, "");
    EXPECT_EQ(keys.for_test(plan_key, test), before);
    planned.builds.front()->result.verdict = Verdict::build_error;
    EXPECT_EQ(keys.for_plan(planned.plan()), "");
}

} // namespace
} // namespace usbox::testing
