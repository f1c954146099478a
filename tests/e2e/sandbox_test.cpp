// The sandbox command.

#include "harness/os/file.hpp"
#include "harness/os/process_tree.hpp"
#include "tests/e2e/harness.hpp"

#include <csignal>

namespace usbox::testing {
namespace {

using Sandbox = HarnessTest;

TEST_F(Sandbox, RelaysTheStreamsAndLogsOnStderr) {
    const Finished finished =
        harness({"sandbox", "0", "0", "0", "sh", "-c", "cat /dev/stdin; printf half >&2"}, "input\n");
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_EQ(finished.out, "input\n");
    EXPECT_THAT(finished.err, HasSubstr("wall none, cpu none, memory none"));
    EXPECT_THAT(finished.err,
                ::testing::ContainsRegex(
                    "\nhalf\n\\[[0-9]{2}:[0-9]{2}:[0-9]{2}\\.[0-9]{3}\\] \\[\\+[0-9]+\\.[0-9]{3}s\\] \\["));
}

TEST_F(Sandbox, RelaysMoreThanAPipeHolds) {
    const std::string input(std::size_t{3} << 20, 'x');
    EXPECT_EQ(harness({"sandbox", "0", "0", "0", "cat"}, input).out.size(), input.size());
    EXPECT_TRUE(exits(harness({"sandbox", "0", "0", "0", "true"}, input), 0));
}

TEST_F(Sandbox, ExitsOneOnlyForABrokenLimit) {
    EXPECT_TRUE(exits(harness({"sandbox", "9", "9", "64", "bin/act", "raise", "11"}), 0));
    EXPECT_TRUE(exits(harness({"sandbox", "0.05", "0", "0", "bin/test_sleep"}), 1));
    EXPECT_TRUE(exits(harness({"sandbox", "0", "0.05", "0", "bin/test_cpu"}), 1));
    EXPECT_TRUE(exits(harness({"sandbox", "0", "0", "8", "bin/test_mem"}), 1));
    EXPECT_TRUE(exits(harness({"sandbox", "--limit", "processes=4", "0", "0", "0", "bin/test_fork"}), 1));
}

TEST_F(Sandbox, WordsAfterTheProgramAreItsOwn) {
    EXPECT_EQ(
        harness({"sandbox", "9", "0", "0", "echo", "--help", "--", "-j", "run", "doctor", "[a,b]", "", "++"})
            .out,
        "--help -- -j run doctor [a,b]  ++\n");
}

TEST_F(Sandbox, GivesFilesMountsAndVariables) {
    files.write("given", "1\n");
    files.write("shown/file", "2\n");
    EXPECT_EQ(harness({"sandbox", "--file", "given", "--mount", "shown", "--env", "F=" + files / "shown/file",
                       "9", "0", "0", "sh", "-c", "cat given $F"})
                  .out,
              "1\n2\n");
}

TEST_F(Sandbox, RefusesBadUsage) {
    for (const Words& words : {Words{"1", "1", "true"},
                               {"soon", "1", "1", "true"},
                               {"1", "-1", "1", "true"},
                               {"1", "1", "1", "./missing"}}) {
        EXPECT_TRUE(exits(harness(Words{"sandbox"} + words), 2));
    }
}

TEST_F(Sandbox, AStalledReaderDoesNotStallTheWatchdog) {
    const std::string script = "bin/usbox-harness sandbox 0.2 0 0 bin/act stdout 8 sleep 30000 2>log | "
                               "{ until grep -q verdict log; do sleep 0.05; done; cat >/dev/null; }";
    EXPECT_TRUE(exits(start({"timeout", "20", "sh", "-c", script}).wait(), 0));
    EXPECT_THAT(files.read("log"), HasSubstr("verdict: wall_limit"));
}

TEST_F(Sandbox, CtrlCRacingWithALimitDecidesOnce) {
    for (int delay = 0; delay < 12; ++delay) {
        Process running = start({"bin/usbox-harness", "sandbox", "--limit", "grace=20ms", "0.03", "0", "0",
                                 "./bin/test_cpu", "9000", marker()});
        ASSERT_TRUE(eventually([&] {
            return os::try_read(os::proc_path(running.pid(), "status")).value_or("").find("Threads:\t1\n") ==
                   std::string::npos;
        }));
        ::usleep(static_cast<useconds_t>(20000 + 3000 * delay));
        ::kill(running.pid(), SIGINT);
        const Finished finished = running.wait();
        EXPECT_THAT(finished.code, ::testing::AnyOf(1, 130));
        EXPECT_EQ(finished.err.find("decided to terminate"), finished.err.rfind("decided to terminate"));
        EXPECT_THAT(finished.err,
                    HasSubstr(finished.code == 1 ? "verdict: wall_limit" : "verdict: none: interrupted"));
    }
}

} // namespace
} // namespace usbox::testing
