// The results store, regrades and replay.

#include "tests/e2e/grading.hpp"

#include <csignal>
#include <iomanip>
#include <random>
#include <thread>

namespace usbox::testing {
namespace {

class Regrading : public Grading {
protected:
    Regrading() {
        files.write("class/a/main.sh", right);
        files.write("class/b/main.sh", half);
    }

    // A letter for each test: r if it was reused, and - if it ran.
    static std::string reuses(const Finished& finished) {
        std::string letters;
        for (std::size_t index = 0; index < finished.rows.size(); ++index) {
            letters += finished.at(fmt::format("/tests/{}/reused", index)) == "true" ? 'r' : '-';
        }
        return letters;
    }
    void edit(const std::string& file, const std::string& from, const std::string& to) const {
        std::string text = files.read(file);
        files.write(file, text.replace(text.find(from), from.size(), to));
    }
    [[nodiscard]] Finished regrade(const Words& options = {}) const {
        return grade("class", Words{"--reuse"} + options);
    }
};

TEST_F(Regrading, OnlyWhatChangedIsRunAgain) {
    EXPECT_EQ(reuses(regrade()), "----");
    EXPECT_EQ(reuses(regrade()), "rrrr");
    EXPECT_EQ(reuses(grade("class")), "----");
    edit("hw.yaml", "points: 6", "points: 16");
    const Finished repointed = regrade();
    EXPECT_EQ(reuses(repointed), "rrrr");
    EXPECT_EQ(scores(repointed), "a=20 b=4");
    files.write("class/b/main.sh", "echo 2");
    EXPECT_EQ(reuses(regrade()), "rr--");
    edit("hw.yaml", "stdout: 2", "stdout: 1");
    EXPECT_EQ(reuses(regrade({"--trust-suite"})), "r-r-");
    edit("hw.yaml", "args: [1],", "args: [1], limits: {memory: 99MiB},");
    EXPECT_EQ(reuses(regrade()), "-r-r");
    EXPECT_EQ(reuses(regrade({"--isolation", "basic"})), "----");
}

TEST_F(Regrading, DataAndCheckersCountByContent) {
    files.write("a.in", "1");
    files.write("a.ans", "1");
    files.write("check.sh", "exit 42");
    const std::string yaml = R"(programs: {check: {source: check.sh}}
tests:
- {name: plain, run: cat, cases: a.in}
- {name: checked, run: cat, cases: a.in, compare: {checker: check, protocol: kattis}})";
    EXPECT_EQ(reuses(run(yaml)), "--");
    files.write("a.in", "1");
    EXPECT_EQ(reuses(run(yaml, {"--reuse"})), "rr");
    for (const char* file : {"a.in", "a.ans"}) {
        files.write(file, "2");
        EXPECT_EQ(reuses(run(yaml, {"--reuse"})), "--") << file;
    }
    files.write("check.sh", "exit 99");
    EXPECT_EQ(reuses(run(yaml, {"--reuse"})), "r-");
    const Finished broken = run(yaml, {"--reuse"});
    EXPECT_EQ(broken.rows.at(1).verdict, "harness_error");
    EXPECT_EQ(reuses(broken), "r-");
}

TEST_F(Regrading, TwentyKillsLoseNothing) {
    for (int id = 10; id < 40; ++id) {
        files.write(fmt::format("class/{}/main.sh", id),
                    fmt::format("sleep 0.05; {} # {}", id % 3 != 0 ? right : half, id));
    }
    edit("hw.yaml", "args: [2],", "args: [2], needs: [one],");
    const Words command{"bin/usbox-harness", "grade", "hw.yaml", "class", "--reuse", "--out"};
    const auto began = std::chrono::steady_clock::now();
    ASSERT_TRUE(exits(start(command + Words{"unbroken"}).wait(), 0));
    const auto whole = std::chrono::steady_clock::now() - began;
    {
        // A second test starts only once a first has been stored, so this kill leaves a result on any host.
        const Process doomed = start(command + Words{"out", "--logs"});
        ASSERT_TRUE(eventually([&] { return files.has("out/logs/12/two.log"); }));
    }
    std::mt19937 random(1); // NOLINT(cert-msc*): the same moments every time
    for (int kill = 1; kill < 20; ++kill) {
        const Process doomed = start(command + Words{"out"});
        std::this_thread::sleep_for(whole * (random() % 100) / 800);
    }
    // A child that was forked just before the last kill holds the folder's lock until it has run a program.
    shell("flock out true");
    const Finished finished = regrade();
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_EQ(files.read("out/grades.csv"), files.read("unbroken/grades.csv"));
    EXPECT_THAT(reuses(finished), HasSubstr("r"));
}

TEST_F(Regrading, ARegradeSaysWhoseGradeMoved) {
    ASSERT_TRUE(exits(grade("class"), 0));
    const std::string before = files.read("out/grades.csv");
    files.write("class/b/main.sh", right);
    EXPECT_THAT(regrade().out, AllOf(HasSubstr("b moved from 4 to 10, on two"), Not(HasSubstr("a moved"))));
    EXPECT_EQ(files.read("out/grades.earlier-1.csv"), before);
}

TEST_F(Regrading, APartOfAClassLeavesItsFullGradesAlone) {
    ASSERT_TRUE(exits(grade("class"), 0));
    const std::string before = files.read("out/grades.csv") + files.read("out/results.json");
    for (const Words& options : {Words{"--filter", "one"}, {"--only", "b"}, {"--shard", "1/2"}}) {
        EXPECT_THAT(grade("class", options).out, HasSubstr("out/partial"));
        EXPECT_EQ(files.read("out/grades.csv") + files.read("out/results.json"), before);
    }
}

TEST_F(Regrading, NeitherALateComerNorALostReportCostsTheClassItsGrades) {
    ASSERT_TRUE(exits(grade("class"), 0));
    const std::string before = files.read("out/grades.csv");
    files.write("late/c/main.sh", right);
    files.write("late/d/main.sh", half);
    EXPECT_THAT(grade("late").out, HasSubstr("out/partial"));
    std::filesystem::remove(files / "out/results.json");
    EXPECT_THAT(grade("class", {"--filter", "one"}).out, HasSubstr("out/partial"));
    EXPECT_EQ(files.read("out/grades.csv"), before);
}

TEST_F(Regrading, APassThatOnlyAnUpdateOrOtherPointsAllowedIsNotReused) {
    files.write("e.ans", "old");
    files.write("check.sh", "echo 4 >$3/score.txt; exit 42");
    const std::string yaml = R"(programs: {check: {source: check.sh}}
tests:
- {name: updated, run: echo new, expect: {stdout: {file: e.ans}}}
- {name: scored, run: echo, compare: {checker: check, protocol: kattis}, points: )";
    ASSERT_TRUE(exits(run(yaml + "5}", {"--filter", "scored"}), 0));
    ASSERT_TRUE(exits(run(yaml + "5}", {"--filter", "updated", "--update-expected"}), 0));
    files.write("e.ans", "old");
    const Finished finished = run(yaml + "2}", {"--reuse"});
    EXPECT_EQ(finished["updated"].verdict, "wrong_answer");
    EXPECT_EQ(finished["scored"].verdict, "harness_error");
}

TEST_F(Regrading, ASecondHarnessOnOneFolderIsRefused) {
    const Process first =
        start_suite("tests: [{name: slow, binary: bin/act, args: [sleep, 60000], limits: {wall: 60s}}]");
    ASSERT_TRUE(eventually([&] { return files.has("out/results.db"); }));
    const Finished second = grade("class");
    EXPECT_TRUE(exits(second, 2));
    EXPECT_THAT(second.err, HasSubstr("another harness is using out"));
}

TEST_F(Regrading, AFailureCanBeReplayedWhateverItIsCalled) {
    files.write("class/it's $(b)/main.sh", "echo $1 >trace; echo 1");
    const Finished finished = grade("class");
    std::string command;
    std::istringstream(finished.at("/tests/5/replay")) >> std::quoted(command);
    const Finished replay = start({"sh", "-c", command + " --keep"}).wait();
    EXPECT_THAT(replay.out, AllOf(HasSubstr("[REAPER]"), HasSubstr("wrong_answer"))) << command << replay.err;
    EXPECT_EQ(files.read("out/replay/work/trace"), "2\n");
    EXPECT_EQ(files.read("out/results.json"), finished.json);
}

TEST_F(Grading, FeedbackHoldsOnlyThisRunsPages) {
    files.write("class/a/main.sh", right);
    files.write("out/feedback/gone.txt", "an earlier page");
    EXPECT_EQ(scores(grade("class")), "a=10");
    EXPECT_TRUE(files.has("out/feedback/a.html"));
    EXPECT_FALSE(files.has("out/feedback/gone.txt"));
    EXPECT_EQ(files.read("out/feedback.earlier/gone.txt"), "an earlier page");
}

TEST_F(Grading, AHarnessErrorNamesAHiddenCaseToStaffAlone) {
    files.write("hw.yaml", "programs: {s: {submission: main.sh}}\n"
                           "tests: [{name: u, hidden: true, uses: [s], run: [no-such-framework],\n"
                           "         report: {junit: r.xml, cases: ['add[SECRET]']}}]");
    files.write("class/a/main.sh", right);
    EXPECT_THAT(notes(grade("class"), "a"), HasSubstr("SECRET"));
    EXPECT_THAT(files.read("out/feedback/a.txt"),
                AllOf(HasSubstr("Staff must look"), Not(HasSubstr("SECRET"))));
}

} // namespace
} // namespace usbox::testing
