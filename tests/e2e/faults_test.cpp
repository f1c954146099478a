// When the harness, a helper or the host fails, no program is blamed and nothing is left behind.

#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/own_cgroup.hpp"
#include "harness/os/process_tree.hpp"
#include "tests/e2e/harness.hpp"

#include <csignal>

#include <fmt/core.h>

namespace usbox::testing {
namespace {

namespace fs = std::filesystem;

class Faults : public InEachSetting {
protected:
    Faults() {
        fs::create_directory(files / "tmp");
        fs::permissions(files / "tmp", fs::perms::all);
    }

    [[nodiscard]] std::string sleeper(const std::string& name) const {
        return fmt::format("- {{name: {}, binary: bin/test_fork, args: [2, {}], limits: {{wall: 1m}}}}\n",
                           name, marker());
    }

    // With a temporary folder that no other test shares.
    [[nodiscard]] Process start_apart(const std::string& suite) const {
        files.write("suite.yaml", suite);
        return start(Words{"env", "TMPDIR=" + files / "tmp", "bin/usbox-harness", "suite.yaml", "--out",
                           "out", "-j1"} +
                     setting.options);
    }

    [[nodiscard]] bool sleepers_started() const {
        return eventually([&] { return processes_with(marker()).size() == 3; });
    }
};
INSTANTIATE_TEST_SUITE_P(In, Faults, ::testing::ValuesIn(all_settings()), name_of_setting);

// The cgroup that holds a process, if the harness made it.
std::optional<fs::path> leased_cgroup_of(pid_t pid) {
    const os::OwnCgroups cgroups(os::try_read(os::proc_path(pid, "cgroup")).value_or(""),
                                 os::try_read("/proc/self/mountinfo").value_or(""));
    const auto folder = cgroups.version1("pids") ? cgroups.version1("pids") : cgroups.version2();
    return folder && os::LeasedDirectory::is_lease(folder->filename().native()) ? folder : std::nullopt;
}

TEST_P(Faults, AKilledHarnessLeavesNoProcessAndTheNextOneSweepsUp) {
    Process running = start_apart("tests:\n" + sleeper("t"));
    ASSERT_TRUE(sleepers_started());
    const auto cgroup = leased_cgroup_of(processes_with(marker()).at(0));
    const std::vector<os::Child> tree = os::descendants_of(running.pid());
    ::kill(running.pid(), SIGKILL);
    running.wait();
    const auto killed = std::chrono::steady_clock::now();
    EXPECT_TRUE(eventually([&] {
        return std::ranges::all_of(tree, [](const os::Child& child) {
            return os::process_status(child.pid).value_or(os::ProcessStatus{.state = 'Z'}).state == 'Z';
        });
    }));
    // They would have ended by themselves after ten.
    EXPECT_LT(std::chrono::steady_clock::now() - killed, std::chrono::seconds(8));
    EXPECT_THAT(os::list_directory(files / "tmp"), Not(IsEmpty()));

    EXPECT_TRUE(exits(start_apart("tests: [{name: t, run: 'true'}]").wait(), 0));
    EXPECT_THAT(os::list_directory(files / "tmp"), IsEmpty());
    EXPECT_TRUE(eventually([&] { return !cgroup || !fs::exists(*cgroup); }));
}

TEST_P(Faults, AKilledHelperOrKeeperCostsOneRetryAndASecondDeathIsAHarnessError) {
    Process running = start_apart("tests:\n" + sleeper("twice") + "- {name: next, run: 'true'}");
    for (const std::size_t depth : {1U, 0U}) {
        ASSERT_TRUE(sleepers_started());
        const std::vector<pid_t> first_try = processes_with(marker());
        ::kill(os::descendants_of(running.pid()).at(depth).pid, SIGKILL);
        ASSERT_TRUE(eventually([&] {
            return std::ranges::none_of(first_try,
                                        [](pid_t pid) { return os::process_status(pid).has_value(); });
        }));
    }
    const Finished finished = running.wait();
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_EQ(finished["twice"].verdict, "harness_error");
    EXPECT_EQ(finished["next"].verdict, "ok");
    EXPECT_EQ(finished.at("/score"), "null");
}

TEST_P(Faults, ARetryThatSucceedsGivesTheRealVerdict) {
    Process running =
        start_apart(fmt::format("tests: [{{name: t, binary: bin/test_sleep, args: [1500, {}]}}]", marker()));
    ASSERT_TRUE(eventually([&] { return !processes_with(marker()).empty(); }));
    ::kill(os::descendants_of(running.pid()).at(1).pid, SIGKILL);
    EXPECT_TRUE(exits(running.wait(), 0));
}

TEST_P(Faults, CtrlCKillsTheBoxesAndStillWritesTheReports) {
    Process running = start_apart("tests:\n- {name: before, run: 'true'}\n" + sleeper("during") +
                                  "- {name: after, run: 'true'}");
    ASSERT_TRUE(sleepers_started());
    ::kill(running.pid(), SIGINT);
    const Finished finished = running.wait();
    EXPECT_TRUE(exits(finished, 130));
    EXPECT_THAT(processes_with(marker()), IsEmpty());
    EXPECT_EQ(finished.at("/complete"), "false");
    EXPECT_EQ(finished["before"].status, "passed");
    EXPECT_EQ(finished["during"].status, "skipped");
    EXPECT_EQ(finished["after"].message, "not finished: interrupted");
    EXPECT_THAT(files.read("out/junit.xml"), HasSubstr(R"(skipped="2")"));
    EXPECT_THAT(os::list_directory(files / "tmp"), IsEmpty());
}

TEST_P(Faults, TwoHarnessesAtOnceDoNotCollide) {
    std::string suite =
        "defaults: {binary: bin/act, args: [fork, 5, sleep, 20, wait, 0], limits: {processes: 6}}\ntests:\n";
    for (int index = 0; index < 20; ++index) {
        suite += fmt::format("- name: t{}\n", index);
    }
    Process first = start_suite(suite, {"-j2"});
    Process second = start(
        Words{"bin/usbox-harness", "suite.yaml", "--out", "other", "-j2"} + setting.options, {}, "other");
    EXPECT_TRUE(exits(second.wait(), 0));
    EXPECT_TRUE(exits(first.wait(), 0));
}

struct Sabotage {
    const char* isolation;
    const char* how;
    const char* call;
    bool only_for_root = false;
};

class SetUpFault : public HarnessTest, public ::testing::WithParamInterface<Sabotage> {
protected:
    SetUpFault() { setting.options = {"--isolation", GetParam().isolation}; }
};
constexpr auto sabotages = std::to_array<Sabotage>({{"namespaces", "fail", "unshare"},
                                                    {"namespaces", "fail", "sethostname"},
                                                    {"namespaces", "fail", "mount"},
                                                    {"namespaces", "fail", "mount_setattr"},
                                                    {"namespaces", "fail", "chroot"},
                                                    {"namespaces", "fail", "capset"},
                                                    {"namespaces", "fail", "seccomp"},
                                                    {"namespaces", "fail", "setsid"},
                                                    {"namespaces", "fail", "dup3"},
                                                    {"namespaces", "fail", "setresuid", true},
                                                    {"namespaces", "fail", "setresgid", true},
                                                    {"namespaces", "fail", "setgroups", true},
                                                    {"namespaces", "fake", "chroot"},
                                                    {"namespaces", "fake", "seccomp"},
                                                    {"namespaces", "fake", "setresuid", true},
                                                    {"landlock", "fail", "landlock_create_ruleset"},
                                                    {"landlock", "fail", "landlock_add_rule"},
                                                    {"landlock", "fail", "landlock_restrict_self"},
                                                    {"landlock", "fail", "seccomp"},
                                                    {"landlock", "fake", "landlock_restrict_self"}});
INSTANTIATE_TEST_SUITE_P(When, SetUpFault, ::testing::ValuesIn(sabotages),
                         [](const ::testing::TestParamInfo<Sabotage>& sabotage) {
                             return fmt::format("{}_{}_{}", sabotage.param.isolation, sabotage.param.how,
                                                sabotage.param.call);
                         });

TEST_P(SetUpFault, IsAHarnessErrorAndTheProgramNeverRuns) {
    if (GetParam().only_for_root && ::geteuid() != 0) {
        GTEST_SKIP() << "only root changes its user";
    }
    setting.restrictions = {std::string("--") + GetParam().how, GetParam().call};
    const Finished finished = run(fmt::format(
        "tests: [{{name: t, run: 'echo ran; echo >{}', expect: {{verdict: [ok, runtime_error]}}}}]",
        files / "ran"));
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_EQ(finished["t"].verdict, "harness_error");
    EXPECT_EQ(finished["t"].status, "error");
    EXPECT_FALSE(files.has("ran"));
}

using Hosts = HarnessTest;

TEST_F(Hosts, AutoNeverFallsToBasic) {
    setting.restrictions = {"--container", "--fail", "landlock_create_ruleset"};
    const Finished refused = run("tests: [{name: t, run: 'true'}]");
    EXPECT_TRUE(exits(refused, 3));
    EXPECT_THAT(refused.err, AllOf(HasSubstr("namespaces isolation: "), HasSubstr("landlock isolation: "),
                                   HasSubstr("--isolation basic")));
    EXPECT_EQ(refused.at("/environment/isolation"), "null");

    const Finished asked = run("tests: [{name: t, run: 'true'}]", {"--isolation", "basic"});
    EXPECT_TRUE(exits(asked, 0));
    EXPECT_EQ(asked.at("/environment/isolation"), R"("basic")");
    EXPECT_THAT(files.read("out/junit.xml"), HasSubstr(R"(name="isolation" value="basic")"));
}

TEST_F(Hosts, AnOptionThatCannotBeHonouredIsAnError) {
    setting.restrictions = {"--container"};
    EXPECT_TRUE(exits(run("tests: [{name: t, run: 'true'}]", {"--isolation", "namespaces"}), 3));
    const Finished finished = run("tests: [{name: t, run: 'true'}]", {"--accounting", "cgroup"});
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_THAT(finished.err, HasSubstr("cgroup"));
}

TEST_F(Hosts, AutoTakesTheAccountingThatThisHostIsKnownToHave) {
    const char* expected = ::secure_getenv("USBOX_TEST_ACCOUNTING");
    if (expected == nullptr) {
        GTEST_SKIP() << "set USBOX_TEST_ACCOUNTING";
    }
    EXPECT_EQ(run("tests: [{name: t, run: 'true'}]").at("/environment/accounting"),
              fmt::format("\"{}\"", expected));
}

TEST_F(Hosts, DoctorSaysWhatWorksAndHowToGetTheRest) {
    const Finished healthy = harness({"doctor"});
    EXPECT_TRUE(exits(healthy, 0));
    EXPECT_THAT(healthy.out, HasSubstr("works memory limit"));

    setting.restrictions = {"--container", "--fail", "landlock_create_ruleset"};
    const Finished poor = harness({"doctor", "--json"});
    EXPECT_TRUE(exits(poor, 3));
    EXPECT_EQ(json_at(poor.out, "/isolation"), "null");
    EXPECT_EQ(json_at(poor.out, "/mechanisms/1/works"), "false");
    EXPECT_THAT(json_at(poor.out, "/mechanisms/1/remedy"), HasSubstr("lsm="));
}

TEST_F(Hosts, AnUnwritableOutputFolderIsAnErrorBeforeAnythingRuns) {
    files.write("file", "");
    const Finished finished = run("tests: [{name: t, run: 'true'}]", {"--out", "file/out"});
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_THAT(finished.err, HasSubstr("cannot write file/out/results.json: Not a directory"));
    EXPECT_EQ(finished.out, "");
}

TEST_F(Hosts, ADiskThatFillsLeavesNoPartialReportAndKeepsWhatWasStored) {
    files.write("out/junit.xml", "from an earlier run");
    std::string suite = "defaults: {binary: bin/act, args: [stdout, 1], expect: {stdout: {contains: y}}, "
                        "limits: {disk: 1KiB}}\ntests:\n";
    for (int index = 0; index < 200; ++index) {
        suite += "- name: t" + std::to_string(index) + "\n";
    }
    files.write("suite.yaml", suite);
    const Finished finished =
        start({"sh", "-c", "ulimit -f 200; bin/usbox-harness suite.yaml --out out >/dev/null"}).wait();
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_THAT(finished.err, AllOf(HasSubstr("cannot write out/junit.xml"), HasSubstr("out/results.db")));
    EXPECT_FALSE(files.has("out/junit.xml"));
    const Finished resumed = run(suite, {"--reuse"});
    EXPECT_TRUE(exits(resumed, 1));
    // Which results found room depends on how they fell into commits.
    std::set<std::string> reused;
    for (int index = 0; index < 200; ++index) {
        reused.insert(resumed.at("/tests/" + std::to_string(index) + "/reused"));
    }
    EXPECT_THAT(reused, ::testing::ElementsAre("false", "true"));
}

} // namespace
} // namespace usbox::testing
