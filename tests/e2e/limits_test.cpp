// Each limit gives its own verdict, over the whole process tree, in every mode.

#include "tests/e2e/harness.hpp"

#include <csignal>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

class Limits : public InEachSetting {
protected:
    // `more` are further keys of the test.
    Row act(const std::string& verbs, const std::string& limits, const std::string& more = "") {
        const Finished finished = run(fmt::format(
            "tests: [{{name: t, binary: bin/act, args: [{}], limits: {{{}}}, {}}}]", verbs, limits, more));
        return finished["t"];
    }
};
INSTANTIATE_TEST_SUITE_P(In, Limits, ::testing::ValuesIn(all_settings()), name_of_setting);

TEST_P(Limits, TheCourseworkSuitePasses) {
    copy_example("coursework.yaml");
    copy_example("coursework");
    const Finished finished = run_file("suites/coursework.yaml", {"--set", "bin=../bin", "--logs"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(
        files.read("out/logs/test_cpu.log"),
        ::testing::ContainsRegex(
            R"(\[SAMPLER\] went past the cpu.*\[ENFORCE\] SIGTERM.*grace period ran out.*SIGKILL sent.*)"
            R"(\[REAPER\] wait4: SIGKILL \(killed by the sandbox\).*\[SANDBOX\] verdict: cpu_limit)"));
    EXPECT_THAT(files.read("out/logs/test_sleep.log"), HasSubstr("[WATCHDOG] deadline of 0.500 s passed"));
    EXPECT_THAT(
        files.read("out/logs/test_mem.log"),
        ::testing::ContainsRegex(R"(resident.*resident.*\[SAMPLER\] went past the memory.*\[ENFORCE\])"));
    EXPECT_THAT(files.read("out/logs/test_good.log"), Not(HasSubstr("ENFORCE")));
}

TEST_P(Limits, HeapAndStaticMemoryCountButASigkillOrItsCodeDoesNot) {
    EXPECT_EQ(act("heap, 256", "memory: 64").verdict, "memory_limit");
    EXPECT_EQ(act("array, 256", "memory: 64").verdict, "memory_limit");
    const Row exited = act("exit, 137", "memory: 64");
    EXPECT_EQ(exited.verdict, "runtime_error");
    EXPECT_EQ(exited.exit_code, 137);
    const Row killed = act("raise, 9", "memory: 64");
    EXPECT_EQ(killed.verdict, "runtime_error");
    EXPECT_EQ(killed.signal, "SIGKILL");
}

TEST_P(Limits, AShortSpikeOfMemoryCounts) {
    EXPECT_EQ(act("spike, 12", "memory: 8").verdict, "memory_limit");
}

TEST_P(Limits, MemoryIsSummedOverChildrenAndSharedPagesCountOnce) {
    EXPECT_EQ(act("fork, 4, heap, 24, sleep, 5000", "memory: 64").verdict, "memory_limit");
    EXPECT_EQ(act("heap, 24, fork, 4, sleep, 100, wait, 0", "memory: 64").verdict, "ok");
}

TEST_P(Limits, AFileInMemoryCountsAsMemory) {
    EXPECT_EQ(act("memfd, 96, sleep, 5000", "memory: 32").verdict, "memory_limit");
}

TEST_P(Limits, AFastAllocatorIsStoppedLongBeforeItsGoal) {
    const Row row = act("ignore, 15, heap, 1024, sleep, 5000", "memory: 32, grace: 20s");
    EXPECT_EQ(row.verdict, "memory_limit");
    EXPECT_LT(row.memory_mib, 512);
}

TEST_P(Limits, ReservedAddressSpaceIsFreeUnlessItIsLimited) {
    EXPECT_EQ(act("reserve, 4096", "memory: 16").verdict, "ok");
    EXPECT_EQ(act("reserve, 4096", "address_space: 1GiB").exit_code, 3);
}

TEST_P(Limits, StreamingALargeInputIsNotAMemoryVerdict) {
    files.write("large", "");
    std::filesystem::resize_file(files / "large", 200'000'000);
    const Row row =
        act("count, 0", "memory: 32, wall: 1m", "stdin: {file: large}, expect: {stdout: '200000000'}");
    EXPECT_EQ(row.verdict, "ok");
    EXPECT_LT(row.memory_mib, 16);
}

TEST_P(Limits, AMappedFileIsNotAMemoryVerdictAndExcusesNoOtherMemory) {
    files.write("shown/large", std::string(std::size_t{80} << 20, 'x'));
    EXPECT_EQ(
        act("map, 80", "memory: 32", "mounts: [shown], env: {FILE: '${suite_dir}/shown/large'}").verdict,
        "ok");
    EXPECT_EQ(act("heap, 48", "memory: 32", "mounts: [shown]").verdict, "memory_limit");
}

TEST_P(Limits, AStepThatLocksItsFolderDoesNotSpoilTheNext) {
    EXPECT_TRUE(exits(run("tests: [{name: t, steps: [{run: chmod 0 .}, {run: ls}]}]"), 0));
}

TEST_P(Limits, FilesCountAsDiskAndNotAsMemory) {
    EXPECT_EQ(act("file, 48, sleep, 100", "memory: 16, disk: 64").verdict, "ok");
    EXPECT_EQ(act("file, 8", "disk: 4").verdict, "disk_limit");
    EXPECT_EQ(act("ignore, 25, file, 64", "disk: 4").verdict, "disk_limit");
    EXPECT_EQ(act("unlinked, 8, sleep, 5000", "disk: 4").verdict, "disk_limit");
    EXPECT_EQ(act("files, 600", "disk: 1").verdict, "disk_limit");
}

TEST_P(Limits, ARunReportsItsOwnMemoryAfterALargeOneInTheSameBox) {
    const Finished finished = run("defaults: {binary: bin/act}\n"
                                  "tests: [{name: large, args: [heap, 96, file, 32]}, {name: tiny, args: "
                                  "[sleep, 60], limits: {memory: 8}}]",
                                  {"-j1"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_NEAR(finished["large"].memory_mib, 98, 4);
    EXPECT_LT(finished["tiny"].memory_mib, 4);
}

TEST_P(Limits, CpuInAGrandchildThatNobodyWaitsForIsCharged) {
    const Row row = act("detach, 8000, burn, 8000", "cpu: 200ms, wall: 20s");
    EXPECT_EQ(row.verdict, "cpu_limit");
    EXPECT_GE(row.cpu_s, 0.2);
}

TEST_P(Limits, CpuIsSummedOverChildren) {
    EXPECT_EQ(act("fork, 3, burn, 150, wait, 0", "cpu: 400ms, wall: 20s").verdict, "cpu_limit");
}

TEST_P(Limits, ALateExitOfZeroIsStillOverTheLimit) {
    const Row row = act("ignore, 15, burn, 300", "cpu: 250ms, grace: 20s, wall: 20s");
    EXPECT_EQ(row.verdict, "cpu_limit");
    EXPECT_EQ(row.exit_code, 0);
}

TEST_P(Limits, TheFirstCauseWins) {
    EXPECT_EQ(
        act("ignore, 15, stdout, 1, sleep, 300, heap, 24", "output: 1KiB, memory: 16, grace: 20s").verdict,
        "output_limit");
}

TEST_P(Limits, AStoppedProgramStillGetsItsSigterm) {
    const Row row = act("raise, 19", "wall: 500ms, grace: 20s");
    EXPECT_EQ(row.verdict, "wall_limit");
    EXPECT_EQ(row.signal, "SIGTERM");
}

TEST_P(Limits, ThreadsCountAsProcesses) {
    EXPECT_EQ(act("threads, 16, sleep, 5000", "processes: 8").verdict, "process_limit");
    EXPECT_EQ(act("threads, 7, sleep, 50", "processes: 8").verdict, "ok");
}

TEST_P(Limits, AForkLoopIsStoppedAndItsWholeTreeIsGone) {
    const Finished finished = run(fmt::format(
        "tests: [{{name: t, binary: bin/test_fork, args: [200, {}], limits: {{processes: 16}}}}]", marker()));
    EXPECT_EQ(finished["t"].verdict, "process_limit");
    EXPECT_THAT(processes_with(marker()), IsEmpty());
}

TEST_P(Limits, ADetachedChildThatHoldsStdoutEndsWithTheProgram) {
    EXPECT_EQ(act("detach, 50, sleep, 30000, print, " + marker(), "wall: 20s").verdict, "ok");
    EXPECT_THAT(processes_with(marker()), IsEmpty());
}

TEST_P(Limits, ADetachedChildIsGoneBeforeTheNextTestStarts) {
    const std::string next = marker() + "-next";
    Process running = start_suite("defaults: {binary: bin/act, limits: {wall: 20s}}\ntests:\n"
                                  "- {name: first, args: [detach, 50, sleep, 30000, print, " +
                                      marker() +
                                      "]}\n"
                                      "- {name: next, args: [sleep, 20000, print, " +
                                      next + "]}",
                                  {"-j1"});
    ASSERT_TRUE(eventually([&] { return !processes_with(next).empty(); }));
    EXPECT_THAT(processes_with(marker()), IsEmpty());
    ::kill(running.pid(), SIGINT);
    EXPECT_EQ(running.wait()["first"].verdict, "ok");
}

TEST_P(Limits, OutputIsLimitedOnEachStreamAndExactlyAtTheLimitIsFine) {
    EXPECT_EQ(act("stdout, 512", "output: 1").verdict, "output_limit");
    EXPECT_EQ(act("stderr, 2", "output: 1").verdict, "output_limit");
    EXPECT_EQ(act("stdout, 1", "output: 1").verdict, "ok");
}

TEST_P(Limits, TheStackIsAsLargeAsItsLimit) {
    EXPECT_EQ(act("recurse, 32", "").verdict, "ok");
    EXPECT_EQ(act("recurse, 32", "stack: 8").signal, "SIGSEGV");
}

} // namespace
} // namespace usbox::testing
