// What the host does to the harness, or holds it to, is never a program's fault.

#include "harness/os/file.hpp"
#include "harness/os/own_cgroup.hpp"
#include "tests/e2e/harness.hpp"

#include <csignal>
#include <thread>

#include <fmt/core.h>
#include <unistd.h>

namespace usbox::testing {
namespace {

class HostLimits : public HarnessTest {
protected:
    // Runs a suite of one test after the shell commands `before`.
    [[nodiscard]] Row after(const std::string& before, const std::string& keys,
                            const std::string& options = "") const {
        files.write("suite.yaml", "tests: [{name: t, " + keys + "}]");
        return start({"sh", "-ec", before + "; exec bin/usbox-harness suite.yaml --out out " + options})
            .wait()["t"];
    }
};

TEST_F(HostLimits, ARunThatThePausedHarnessLetTimeOutIsRunAgain) {
    // It cannot print all of this while nobody reads.
    Process running = start_suite(fmt::format(
        "tests: [{{name: t, run: [sh, -c, 'sleep 0.5; head -c 4M /dev/zero', {}], limits: {{wall: 2s}}}}]",
        marker()));
    ASSERT_TRUE(eventually([&] { return !processes_with(marker()).empty(); }));
    ::kill(running.pid(), SIGSTOP);
    std::this_thread::sleep_for(std::chrono::milliseconds(2500));
    ::kill(running.pid(), SIGCONT);
    EXPECT_EQ(running.wait()["t"].verdict, "ok");
}

TEST_F(HostLimits, AnInheritedHardLimitBelowTheSuitesIsNamedAndASoftOneIsLifted) {
    if (start({"sh", "-c", "ulimit -v 1400000; bin/usbox-harness --version"}).wait().code != 0) {
        GTEST_SKIP() << "a sanitized harness cannot start with so little address space";
    }
    const std::string keys = "binary: bin/act, args: [reserve, 1500, heap, 300]";
    for (const std::string option : {"v", "d"}) {
        const Row row = after("ulimit -" + option + " 1400000", keys);
        EXPECT_EQ(row.verdict, "harness_error");
        EXPECT_THAT(row.message, HasSubstr("ulimit -H" + option));
        EXPECT_EQ(after("ulimit -S" + option + " 1400000", keys).verdict, "ok");
    }
    EXPECT_THAT(after("ulimit -t 5", "run: 'true'").message, HasSubstr("ulimit -Ht"));
}

TEST_F(HostLimits, ATemporaryFolderThatForbidsExecutionIsPassedOver) {
    if (::geteuid() != 0 || start({"unshare", "-m", "true"}).wait().code != 0) {
        GTEST_SKIP() << "needs root, and a mount namespace";
    }
    std::filesystem::create_directory(files / "noexec");
    files.write("suite.yaml", "tests: [{name: t, files: [bin/add], run: [./add], stdin: 1 2}]");
    const std::string script = "mount -t tmpfs -o noexec none noexec; "
                               "TMPDIR=$PWD/noexec bin/usbox-harness suite.yaml --out out --isolation basic";
    EXPECT_TRUE(exits(start({"unshare", "-m", "sh", "-ec", script}).wait(), 0));
}

TEST_F(HostLimits, AddressesAreTheSameInEveryRunWhereTheHostAllowsIt) {
    if (start({"setarch", "-R", "true"}).wait().code != 0) {
        GTEST_SKIP() << "this host keeps addresses random";
    }
    const Finished finished =
        run("defaults: {run: [grep, -E, 'stack|heap', /proc/self/maps], expect: {stdout: x}}\n"
            "tests: [{name: a}, {name: b}]",
            {"-j2"});
    EXPECT_THAT(finished["a"].output, HasSubstr("[stack]"));
    EXPECT_EQ(finished["a"].output, finished["b"].output);
    EXPECT_THAT(files.read("out/results.json"), HasSubstr(R"("address_randomisation":false)"));
}

TEST_F(HostLimits, AColonThatKeepsAMountOffThePathIsNamed) {
    files.write("a:b/bin/hello", "#!/bin/sh\n", 0755);
    EXPECT_THAT(run("tests: [{name: t, run: [hello], mounts: ['a:b']}]")["t"].message, HasSubstr("colon"));
}

// The harness runs in a version 1 cgroup of the test's own, as it would in a container.
class ContainerLimits : public HostLimits, public ::testing::WithParamInterface<const char*> {
protected:
    [[nodiscard]] std::optional<Row> within(const char* controller, const char* setting_name,
                                            const char* value, const std::string& keys) const {
        const auto own = os::OwnCgroups().version1(controller);
        if (!own || ::access(own->c_str(), W_OK) == -1) {
            return std::nullopt;
        }
        const os::LeasedDirectory cgroup(*own, [](const os::Fd& /*empty*/) {});
        os::write_setting(cgroup.fd().get(), setting_name, value);
        return after(fmt::format("echo 0 >{}/cgroup.procs", cgroup.path().native()), keys,
                     fmt::format("--accounting {}", GetParam()));
    }
};
INSTANTIATE_TEST_SUITE_P(With, ContainerLimits, ::testing::Values("proc", "cgroup"),
                         [](const auto& accounting) { return accounting.param; });

TEST_P(ContainerLimits, LessMemoryThanTheSuiteAllowsIsAHarnessError) {
    const auto row = within("memory", "memory.limit_in_bytes", "300M", "binary: bin/act, args: [heap, 400]");
    if (!row) {
        GTEST_SKIP() << "needs a writable cgroup of version 1";
    }
    EXPECT_EQ(row->verdict, "harness_error");
    EXPECT_THAT(row->message, HasSubstr("ran out of memory"));
}

TEST_P(ContainerLimits, FewerProcessesThanTheSuiteAllowsIsAHarnessError) {
    // The program dies of the refusal, hides it, or hangs after it.
    for (const char* afterwards : {"exit 1", "true", "exec sleep 5"}) {
        const auto row = within("pids", "pids.max", "30",
                                fmt::format("run: '(for i in $(seq 40); do sleep 1 & done) 2>/dev/null; {}', "
                                            "limits: {{wall: 500ms}}",
                                            afterwards));
        if (!row) {
            GTEST_SKIP() << "needs a writable cgroup of version 1";
        }
        EXPECT_EQ(row->verdict, "harness_error") << afterwards;
        EXPECT_THAT(row->message, HasSubstr("ran out of processes"));
    }
}

} // namespace
} // namespace usbox::testing
