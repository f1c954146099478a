// Load does not change a verdict, and a program cannot turn that to its profit.

#include "tests/e2e/harness.hpp"

#include <fmt/format.h>

namespace usbox::testing {
namespace {

class Fairness : public HarnessTest {
protected:
    // All that is started this way shares one CPU.
    [[nodiscard]] Process start_crowded(const Words& command, const std::string& out = "out") const {
        return start(Words{"taskset", "--cpu-list", cpu_} + command, {}, out);
    }
    [[nodiscard]] Finished run_crowded(const std::string& yaml, const Words& options) const {
        files.write("suite.yaml", yaml);
        return start_crowded(Words{"bin/usbox-harness", "suite.yaml", "--out", "out"} + options).wait();
    }

private:
    std::string cpu_ = std::to_string(::sched_getcpu());
};

TEST_F(Fairness, FourWorkersAndAHogOnOneCoreChangeNoVerdict) {
    std::string suite = "defaults: {binary: bin/act, args: [burn, 600], limits: {wall: 1s}}\ntests:\n";
    for (int index = 0; index < 4; ++index) {
        suite += fmt::format("- name: t{}\n", index);
    }
    const Process hog = start_crowded({"bin/act", "burn", "20000"}, "hog");
    const Finished finished = run_crowded(suite, {"-j", "4"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_GT(finished["t0"].wall_s, 1);
    EXPECT_GT(std::stod(finished.at("/tests/0/delay_s")), 0);
}

TEST_F(Fairness, AProgramBuysNoTimeByStarvingItself) {
    const Finished finished = run_crowded("tests: [{name: crowd, binary: bin/act, args: [fork, 8, burn, "
                                          "1000, wait, 0], limits: {wall: 500ms}}]",
                                          {});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_EQ(finished["crowd"].verdict, "wall_limit");
    EXPECT_LT(finished["crowd"].cpu_s, 3); // Of the 5 s that the longest put-off would allow.
}

TEST_F(Fairness, AnEndlessLoopAndASleeperRunOnce) {
    const Finished finished = run(R"(defaults: {binary: bin/act}
tests:
- {name: loop, args: [burn, 20000], limits: {cpu: 1s, wall: 60s}, expect: {verdict: cpu_limit}}
- {name: sleep, args: [sleep, 20000], limits: {wall: 2s}, expect: {verdict: wall_limit}}
)",
                                  {"-j", "2"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(finished.json, Not(HasSubstr("first_try")));
}

TEST_F(Fairness, ADoubtfulMissIsRunAgainAloneAndBothRunsAreRecorded) {
    const Finished finished = run(R"(defaults: {binary: bin/act}
tests:
- {name: mixed, args: [detach, 20000, burn, 300], limits: {wall: 1s}}
- {name: other}
)",
                                  {"-j", "2", "--logs"});
    EXPECT_EQ(finished["mixed"].verdict, "wall_limit");
    EXPECT_EQ(finished.at("/tests/0/first_try/verdict"), R"("wall_limit")");
    EXPECT_THAT(files.read("out/logs/mixed.log"), HasSubstr("again alone"));
}

TEST_F(Fairness, APassCloseToALimitIsFlagged) {
    const Finished finished = run(R"(defaults: {binary: bin/act, limits: {cpu: 2s, wall: 60s}}
tests: [{name: close, args: [burn, 1700]}, {name: far}])");
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_EQ(finished.at("/tests/0/near_limit"), R"("cpu")");
    EXPECT_THAT(finished.at("/tests/1"), Not(HasSubstr("near_limit")));
}

} // namespace
} // namespace usbox::testing
