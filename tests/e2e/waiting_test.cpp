// Runs that wait hold no worker, and identical submissions are run once.

#include "tests/e2e/grading.hpp"

#include <csignal>

#include <sys/resource.h>

namespace usbox::testing {
namespace {

class Waiting : public HarnessTest {
protected:
    void SetUp() override {
        rlimit descriptors{};
        ::getrlimit(RLIMIT_NOFILE, &descriptors);
        if (descriptors.rlim_max < 2048) {
            GTEST_SKIP() << "needs a hard limit of 2,048 descriptors";
        }
        HarnessTest::SetUp();
    }

    static std::string suite_of(int count, const std::string& defaults) {
        std::string yaml = fmt::format("defaults: {{limits: {{wall: 100s}}, {}}}\ntests:\n", defaults);
        for (int index = 0; index < count; ++index) {
            yaml += fmt::format("- name: t{}\n", index);
        }
        return yaml;
    }
    [[nodiscard]] std::string sleepers(int count) const {
        return suite_of(count, fmt::format("binary: bin/act, args: [sleep, 100000, {}, 0]", marker()));
    }
    [[nodiscard]] bool are_running_at_once(std::size_t count) const {
        return eventually([&] { return processes_with(marker()).size() >= count; });
    }
    static Finished interrupt(Process& process) {
        ::kill(process.pid(), SIGINT);
        return process.wait();
    }
};

TEST_F(Waiting, SleepersOutnumberTheWorkersAndAnInterruptEndsThemAll) {
    Process process = start_suite(sleepers(5), {"-j", "2"});
    EXPECT_TRUE(are_running_at_once(5));
    EXPECT_EQ(interrupt(process).rows.size(), 5);
    EXPECT_THAT(processes_with(marker()), ::testing::IsEmpty());
}

TEST_F(Waiting, SoDoPollers) {
    const char* poll = "for i in $(seq 100); do sleep 1; done";
    Process process =
        start_suite(suite_of(5, fmt::format("run: [sh, -c, '{}', {}]", poll, marker())), {"-j", "2"});
    // Two shells, each caught in the middle of a fork, would make only four.
    EXPECT_TRUE(are_running_at_once(5));
    interrupt(process);
}

TEST_F(Waiting, OneWorkerThatIsAskedForMeansOneTestAtATime) {
    const Finished finished = run(R"(defaults: {run: [sh, -c, 'date +%s%N; sleep 0.2; date +%s%N; exit 1']}
tests: [{name: first}, {name: second}])",
                                  {"-j", "1"});
    const std::string& first = finished["first"].output;
    EXPECT_LT(std::stoll(first.substr(first.find('\n'))), std::stoll(finished["second"].output));
}

TEST_F(Waiting, RunsThatWakeTogetherKeepTheirVerdicts) {
    const Finished finished =
        run(suite_of(8, "binary: bin/act, args: [sleep, 200, burn, 100, print, 7], expect: {stdout: 7}"),
            {"-j", "2"});
    EXPECT_TRUE(exits(finished, 0));
}

TEST_F(Waiting, ARunThatWorksAndThenSleepsInPlainSightIsNotRunAgain) {
    SKIP_WITHOUT("/proc/self/schedstat");
    // Starting a run is work that is not seen, and on a slow host it is slight only beside a long limit.
    // Without the rule, the run is repeated under every limit.
    for (const int seconds : {1, 4, 16}) {
        const Finished finished = run(fmt::format("tests: [{{name: t, binary: bin/act, args: [burn, {}, "
                                                  "sleep, 200000], limits: {{wall: {}s}}}}]",
                                                  200 * seconds, seconds),
                                      {"-j", "2"});
        ASSERT_EQ(finished["t"].verdict, "wall_limit");
        if (finished.json.find("first_try") == std::string::npos) {
            return;
        }
    }
    FAIL() << "it was run again under every limit";
}

class IdenticalWork : public Grading {
protected:
    IdenticalWork() {
        // No two runs print the same.
        constexpr const char* script = "if [ $1 = 1 ]; then echo 1; else date +%s%N; fi";
        files.write("class/ann/main.sh", script);
        files.write("class/bob/main.sh", half);
        files.write("class/cy/main.sh", script);
        files.write("class/cy/notes.txt", "Not a part of the program.");
    }
};

TEST_F(IdenticalWork, IsRunOnceAndEachKeepsItsOwnFiles) {
    const Finished finished = grade("class", {"-j", "2", "--logs", "--trust-suite"});
    EXPECT_EQ(scores(finished), "ann=4 bob=4 cy=4");
    EXPECT_EQ(finished.rows.at(5).output, finished.rows.at(1).output);
    EXPECT_EQ(finished.at("/tests/5/shared"), "true");
    EXPECT_THAT(finished.at("/tests/1") + finished.at("/tests/3"), Not(HasSubstr("shared")));
    EXPECT_THAT(finished.at("/submissions/2"), HasSubstr("notes.txt"));
    EXPECT_THAT(finished.at("/submissions/0"), Not(HasSubstr("notes.txt")));
    EXPECT_THAT(files.read("out/feedback/cy.txt") + files.read("out/feedback/cy.html"),
                Not(HasSubstr("shared")));
}

TEST_F(IdenticalWork, IsStoredForEachSoThatEitherMayChange) {
    const Finished first = grade("class", {"--trust-suite"});
    files.write("class/ann/main.sh", right);
    const Finished second = grade("class", {"--reuse", "--trust-suite"});
    EXPECT_EQ(scores(second), "ann=10 bob=4 cy=4");
    EXPECT_EQ(second.at("/tests/5/reused"), "true");
    EXPECT_EQ(second.rows.at(5).output, first.rows.at(1).output);
}

TEST_F(IdenticalWork, IsRunOnceThoughAFrameworksFirstCaseIsSkipped) {
    files.write("r.xml", "<testsuite><testcase name='a'/><testcase name='b'/></testsuite>");
    files.write("hw.yaml", R"(reference: class/bob
programs: {p: {submission: [main.sh], build: '', run: sh main.sh}}
tests: [{name: u, uses: [p], files: r.xml, run: cp r.xml out.xml, report: {junit: out.xml}, skip: {a: bad}}])");
    const Finished finished = grade("class", {"--trust-suite"});
    EXPECT_EQ(finished.at("/tests/2/shared"), "true");
}

TEST_F(IdenticalWork, IsRunForEachWhenCold) {
    const Finished finished = grade("class", {"--cold", "--trust-suite"});
    EXPECT_NE(finished.rows.at(5).output, finished.rows.at(1).output);
}

} // namespace
} // namespace usbox::testing
