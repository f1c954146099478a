// What a person is told: why a test failed, and how to begin.

#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

using Explaining = Grading;

TEST_F(Explaining, EveryReportNamesTheSameCause) {
    files.write(
        "hw.yaml",
        "programs: {p: {submission: main.sh}}\ntests: [{name: t, program: p, expect: {stdout: Yes}}]");
    files.write("class/a/main.sh", "echo YES");
    EXPECT_TRUE(exits(grade("class"), 0));
    for (const char* report :
         {"results.json", "junit.xml", "report.html", "feedback/a.txt", "feedback/a.html"}) {
        EXPECT_THAT(files.read(std::string("out/") + report),
                    AllOf(HasSubstr("only letter case differs"), HasSubstr(", line 1, column 2")))
            << report;
    }
    const Finished again = grade("class", {"--reuse"});
    EXPECT_EQ(again.at("/tests/0/reused"), "true");
    EXPECT_THAT(again.at("/tests/0/diff"), HasSubstr("+ 1 | YES"));
}

TEST_F(Explaining, AHiddenTestGivesNoHintOrDiffAway) {
    files.write("hw.yaml", "programs: {p: {submission: main.sh}}\n"
                           "tests: [{name: t, program: p, hidden: true, expect: {stdout: 31337}}]");
    files.write("class/a/main.sh", "echo 30000");
    EXPECT_THAT(grade("class")["t"].message, HasSubstr("off by 1337"));
    EXPECT_THAT(files.read("out/feedback/a.txt") + files.read("out/feedback/a.html"),
                AllOf(HasSubstr("a wrong answer"), Not(HasSubstr("off by")), Not(HasSubstr("1337"))));
}

TEST_F(Explaining, CrashesAndLimitsArePutInAStudentsWords) {
    files.write("mute.sh", "read -r line");
    const Finished finished = run(R"(
programs: {mute: {source: mute.sh}}
defaults: {binary: bin/act, limits: {wall: 300ms}}
tests:
- {name: deep, args: [recurse, 100], limits: {wall: 10s, stack: 16}}
- {name: sleeps, args: [sleep, 5000]}
- {name: spins, args: [burn, 5000], limits: {wall: 10s, cpu: 100ms}}
- {name: listens, binary: cat, interactor: {program: mute, protocol: testlib}}
- {name: stderr, run: echo 3 >&2, limits: {wall: 10s}, expect: {stdout: 3}})");
    EXPECT_THAT(finished["deep"].message, HasSubstr("likely a stack overflow"));
    EXPECT_THAT(finished["sleeps"].message,
                AllOf(HasSubstr("limit of 0.300 s"), HasSubstr("it was sleeping")));
    EXPECT_THAT(finished["spins"].message, HasSubstr("busy computing"));
    EXPECT_THAT(finished["listens"].message, HasSubstr("waiting for input"));
    EXPECT_THAT(finished["stderr"].message, HasSubstr("printed on stderr instead"));
}

TEST_F(Explaining, ThePathsOfWhatWasWrittenComeLast) {
    files.write("class/a/main.sh", right);
    EXPECT_THAT(grade("class", {"--junit", "all.xml"}).out, ::testing::EndsWith(R"(
 Reports out/feedback/
         out/grades.csv
         out/junit.xml
         out/report.html
         out/results.json
         all.xml
)"));
}

TEST_F(Explaining, InitWritesASuiteThatPassesAndGrades) {
    ASSERT_TRUE(exits(harness({"init", "new/hw"}), 0));
    EXPECT_EQ(run_file("new/hw/suite.yaml").at("/score"), "10");
    EXPECT_EQ(scores(harness({"grade", "new/hw/suite.yaml", "new/hw/solution", "--single", "--out", "out"})),
              "solution=10");
    EXPECT_THAT(files.read("new/hw/suite.schema.json"), HasSubstr("json-schema.org"));
}

TEST_F(Explaining, InitOverwritesNothing) {
    files.write("cases/mine.in", "1");
    const Finished refused = harness({"init"});
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.err, HasSubstr("cases is already there"));
    EXPECT_FALSE(files.has("suite.yaml"));
}

TEST_F(Explaining, EachCommandsHelpHasExamples) {
    EXPECT_THAT(harness({"gade"}).err, HasSubstr("did you mean"));
    for (const std::string command :
         {"init", "run", "grade", "verify", "merge", "pack", "sandbox", "doctor"}) {
        EXPECT_THAT(harness({"--help"}).out, HasSubstr("\n  " + command + " "));
        EXPECT_THAT(harness({command, "--help"}).out, HasSubstr("Examples:\n  usbox-harness "));
    }
}

} // namespace
} // namespace usbox::testing
