// The grade and pack commands.

#include "harness/os/directory.hpp"
#include "tests/e2e/grading.hpp"

#include <csignal>

#include <fmt/format.h>

namespace usbox::testing {
namespace {

TEST_F(Packed, OneClassGetsTheSameGradesInEveryLayoutAndFormat) {
    const std::vector<std::pair<const char*, const char*>> layouts{
        {"canvas", "lovelaceada_{0}_90{0}_main.sh"},
        {"moodle", "Ada Lovelace_{0}_assignsubmission_file/main.sh"},
        {"old moodle", "Ada Lovelace_{0}_assignsubmission_file_/main.sh"},
        {"flat moodle", "Ada Lovelace_{0}_assignsubmission_file_main.sh"},
        {"blackboard", "Home_work 1_{0}_attempt_2027-01-15-10-00-00_main.sh"},
        {"brightspace", "{0}-77 - Ada Lovelace-King - Jan 15, 2027 905 AM/main.sh"},
        {"gradescope", "export/submission_{0}/main.sh"},
        {"folders", "{0}/main.sh"},
        {"wrapped", "all/{0}/hw/main.sh"},
        {"files", "{0}.sh"}};
    for (const auto& [name, pattern] : layouts) {
        for (const auto& [id, script] : {std::pair(7, right), {10, half}, {8, "exit 1"}}) {
            files.write(name + ("/" + fmt::format(fmt::runtime(pattern), id)), script);
        }
        for (const char* extension : {"", ".zip", ".tar.gz", ".7z"}) {
            shell(*extension != '\0' ? fmt::format("bsdtar -caf '{0}{1}' -C '{0}' .", name, extension)
                                     : "true");
            const Finished finished = grade(name + std::string(extension));
            EXPECT_TRUE(exits(finished, 0));
            EXPECT_EQ(scores(finished), "7=10 8=0 10=4") << name << extension;
        }
    }
    shell("mkdir archives; for id in 7 8 10; do bsdtar -caf archives/$id.tar.xz -C folders $id; done");
    EXPECT_EQ(scores(grade("archives")), "7=10 8=0 10=4");
}

TEST_F(Grading, TheLatestAttemptCountsAndLatenessShows) {
    files.write("hw.yaml",
                std::string(suite) +
                    "due: 2027-01-15 23:59\nlate: {penalty: 10%, per: day, grace: 10m, at_most: 25%}");
    for (const auto& [user, time, script] : {std::tuple("s_a", "15-23-59-59", right),
                                             {"s_b", "16-00-09-00", right},
                                             {"s_c", "14-10-00-00", half},
                                             {"s_c", "17-00-00-01", right},
                                             {"s_d", "30-00-00-00", right},
                                             {"s_e", "20-00-00-00", right}}) {
        files.write(fmt::format("class/HW_1_{}_attempt_2027-01-{}_main.sh", user, time), script);
        files.write(fmt::format("class/HW_1_{}_attempt_2027-01-{}.txt", user, time),
                    fmt::format("Name: A Student ({})\r\n", user));
    }
    files.write("overrides.csv", "ID;Extension;Note\nS_E;5 days;agreed\n");
    const Finished finished = grade("class", {"--overrides", "overrides.csv"});
    EXPECT_EQ(scores(finished), "s_a=10 s_b=10 s_c=8 s_d=7.5 s_e=10");
    EXPECT_THAT(notes(finished, "s_c"),
                AllOf(HasSubstr("the latest of 2 attempts"), HasSubstr("late by 1d 0h 1m: 20% off")));
    EXPECT_THAT(files.read("out/grades.csv"), HasSubstr("s_c,A Student,8,10,10,2,no,4,6,"));
    EXPECT_THAT(files.read("out/feedback/s_c.txt"),
                HasSubstr("Score: 8 of 10 (10 earned, less 2 for lateness)"));
}

TEST_F(Grading, GroupsShareAGradeAndOverridesSettleReviews) {
    files.write("class/a/main.sh", right);
    files.write("class/c/other.sh", right);
    files.write("class/e/main.sh", right);
    files.write("class/f/main.sh", half);
    files.write("roster.csv",
                "id,group,gradebook_id\na,1,A1\nb,1,B1\nc,2,C1\nd,2,D1\ne,3,E1\nf,3,F1\ng,4,G1\n");
    EXPECT_EQ(scores(grade("class", {"--roster", "roster.csv"})), "a=10 c=? e=? f=? b=10 d=?");
    EXPECT_THAT(files.read("out/feedback/b.txt"),
                AllOf(HasSubstr("shares the grade of a"), HasSubstr("passed  two")));

    files.write("overrides.csv", "id,score\n2,7.5\n3,9\nb,5\n");
    files.write("book.csv", "Username,Grade\nD1,\nB1,\nG1,1\n");
    const Finished settled =
        grade("class", {"--roster", "roster.csv", "--overrides", "overrides.csv", "--gradebook", "book.csv"});
    EXPECT_TRUE(exits(settled, 0));
    EXPECT_EQ(scores(settled), "a=10 c=7.5 e=9 f=9 b=5 d=7.5");
    EXPECT_EQ(files.read("out/gradebook.csv"), "Username,Grade\nD1,7.5\nB1,5\nG1,1\n");

    files.write("overrides.csv", "id,score\nzz,1\na,ten\n");
    EXPECT_THAT(grade("class", {"--overrides", "overrides.csv"}).err,
                AllOf(HasSubstr("overrides.csv:2:1:"), HasSubstr("overrides.csv:3:3:")));
}

TEST_F(Grading, AGradebookWithOtherPointsIsRefusedUnlessScaled) {
    files.write("class/1/main.sh", half);
    files.write("class/2/main.sh", right);
    files.write("book.csv", "Student,ID,hw (5)\nPoints Possible,,15\nA,1,\nC,3,2\n");
    const Finished refused = grade("class", {"--gradebook", "book.csv"});
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.err, HasSubstr("is out of 15, but the suite is out of 10"));

    const Finished scaled = grade("class", {"--gradebook", "book.csv", "--gradebook-scale"});
    EXPECT_EQ(files.read("out/gradebook.csv"), "Student,ID,hw (5)\nPoints Possible,,15\nA,1,6\nC,3,2\n");
    EXPECT_THAT(scaled.out, AllOf(HasSubstr("without a submission, so left as they were: 3"),
                                  HasSubstr("not in the gradebook: 2")));
}

TEST_F(Grading, AHarnessErrorLeavesTheGradeBlank) {
    files.write("hw.yaml", std::string(suite) + "- {name: broken, binary: no-such-tool}");
    files.write("class/a/main.sh", right);
    const Finished finished = grade("class");
    EXPECT_TRUE(exits(finished, 3));
    EXPECT_EQ(finished.at("/submissions/0/needs_review"), "true");
    EXPECT_THAT(files.read("out/grades.csv"), HasSubstr("\r\na,,,11,,,yes,,,,"));
}

TEST_F(Grading, NothingOfAHiddenTestReachesAStudent) {
    files.write("secret/1.in", "SECRET-input\n");
    files.write("secret/1.ans", "SECRET-answer\n");
    files.write("driver.sh", "echo SECRET-driver; exit 1");
    files.write("hw.yaml", R"(programs:
  student: {submission: [main.sh], build: '', run: sh main.sh}
  driven: {submission: [main.sh], files: [driver.sh], build: sh driver.sh}
defaults: {hidden: true}
tests:
- {name: echoed, program: student, cases: secret/*.in}
- {name: coded, program: student, stdin: SECRET, args: [77]}
- {name: built, uses: driven}
)");
    files.write("work/main.sh", "tee /dev/stderr; exit ${1:-0}");
    EXPECT_TRUE(exits(grade("work", {"--single", "--gradescope", "scope.json"}), 0));
    EXPECT_THAT(files.read("out/results.json"),
                AllOf(HasSubstr("SECRET-answer"), HasSubstr("SECRET-driver"), HasSubstr("code 77")));
    for (const char* file : {"out/feedback/work.txt", "out/feedback/work.html", "scope.json"}) {
        EXPECT_THAT(files.read(file),
                    AllOf(HasSubstr("crashed"), Not(HasSubstr("SECRET")), Not(HasSubstr("77"))))
            << file;
    }
}

TEST_F(Grading, OneStudentCannotReadAnothersWorkOrTheReference) {
    files.write("solution/main.sh", right);
    files.write("hw.yaml", std::string("reference: solution\n") + suite +
                               "- {name: mounted, mounts: [.], args: [3], expect: {stdout: 3}}");
    files.write("class/a/main.sh", right);
    files.write("class/b/main.sh", fmt::format("sh {0}/class/a/main.sh $1 || sh {0}/solution/main.sh $1",
                                               files.path().native()));
    EXPECT_EQ(scores(grade("class")), "a=11 b=0");
}

TEST_F(Grading, NamesAndOutputStayText) {
    files.write("class/=cmd|' x'!A1_1_assignsubmission_file/main.sh", "echo '</pre><script>'");
    files.write("class/<img src=x>_2_assignsubmission_file/main.sh", right);
    EXPECT_TRUE(exits(grade("class"), 0));
    EXPECT_THAT(files.read("out/grades.csv"),
                AllOf(StartsWith("\xef\xbb\xbfid,name,"), HasSubstr("\r\n1,'=cmd|")));
    EXPECT_THAT(files.read("out/feedback/1.html") + files.read("out/feedback/2.html"),
                AllOf(HasSubstr("script"), Not(HasSubstr("<script")), Not(HasSubstr("<img"))));
}

TEST_F(Grading, TheSuiteIsCheckedBeforeTheClass) {
    files.write("class/a/main.sh", right);
    files.write("hw.yaml", std::string("reference: solution\n") + suite + "- {name: free, args: [3]}");
    files.write("solution/main.sh", half);
    const Finished refused = grade("class");
    EXPECT_TRUE(exits(refused, 2));
    EXPECT_THAT(refused.out + refused.err,
                AllOf(HasSubstr("two  wrong_answer"), HasSubstr("nobody was graded")));

    files.write("solution/main.sh", right);
    EXPECT_EQ(grade("class").at("/notes"), R"(["a program that does nothing passes \"free\""])");
}

TEST_F(Grading, WithoutAReferenceAFailureOfTheWholeClassHoldsTheGrades) {
    files.write("class/a/main.sh", half);
    files.write("class/b/main.sh", half);
    const Finished held = grade("class");
    EXPECT_EQ(scores(held), "a=? b=?");
    EXPECT_THAT(held.out, HasSubstr(R"(nobody passes "two")"));
    EXPECT_EQ(scores(grade("class", {"--trust-suite"})), "a=4 b=4");
}

TEST_F(Grading, GradescopesFileIsValidWhenTheHarnessIsKilled) {
    files.write("work/main.sh", "[ $1 = 1 ] || sleep 9; echo $1");
    Process running = start(
        {"bin/usbox-harness", "grade", "hw.yaml", "work", "--single", "--gradescope", "scope.json", "-j1"});
    ASSERT_TRUE(eventually([&] { return files.read("scope.json").find("passed") != std::string::npos; }));
    ::kill(running.pid(), SIGKILL);
    running.wait();
    EXPECT_EQ(json_at(files.read("scope.json"), "/tests/0/score"), "4");
    EXPECT_THAT(json_at(files.read("scope.json"), "/tests/1/output"), HasSubstr("did not finish"));
    EXPECT_THAT(json_at(files.read("scope.json"), "/output"), HasSubstr("Staff must look"));
}

TEST_F(Packed, AnAutograderRunsInAContainerEvenWithoutLandlock) {
    if (::geteuid() != 0) {
        GTEST_SKIP() << "an autograder runs as root";
    }
    files.write("answer", "3\n");
    files.write("last-year/main.sh", right);
    files.write("hw.yaml",
                std::string(suite) + "- {name: three, args: [3], expect: {stdout: {file: answer}}}");
    files.write("extra.sh", "touch ../set-up");
    files.write("autograder/submission/main.sh",
                fmt::format("[ $1 = 3 ] && cat {} || echo 1", files / "autograder/source/suite/answer"));
    ASSERT_TRUE(exits(harness({"pack", "hw.yaml", "--setup", "extra.sh"}), 0));
    shell("mkdir autograder/source; bsdtar -xf autograder.zip -C autograder/source; chmod -R a=rX,u+w "
          "autograder/source; "
          "install autograder/source/run_autograder autograder");
    EXPECT_THAT(os::list_directory(files / "autograder/source/suite"),
                ::testing::UnorderedElementsAre("hw.yaml", "answer"));

    for (const auto& [restrictions, mode] :
         {std::pair(Words{"--container"}, "landlock"),
          {{"--container", "--fail", "landlock_create_ruleset"}, "basic"}}) {
        setting.restrictions = restrictions;
        shell("bash autograder/source/setup.sh; autograder/run_autograder");
        EXPECT_TRUE(files.has("autograder/set-up"));
        EXPECT_EQ(json_at(files.read("autograder/results/results.json"), "/score"), "4")
            << files.read("autograder/results/results.json");
        EXPECT_THAT(files.read("autograder/source/out/results.json"), HasSubstr(mode));
    }
}

TEST_F(Grading, TheWorkedCClassGetsItsGrades) {
    SKIP_WITHOUT("/usr/bin/cc");
    copy_example("class-c");
    const Words command{
        "grade",       "suites/class-c/suite.yaml",   "suites/class-c/submissions", "--out", "out",
        "--gradebook", "suites/class-c/gradebook.csv"};
    EXPECT_EQ(scores(harness(command)), "101=10 102=6 103=6 104=0 105=0 106=8 107=?");
    EXPECT_EQ(scores(harness(command + Words{"--overrides", "suites/class-c/overrides.csv"})),
              "101=10 102=6 103=6 104=0 105=0 106=10 107=9");
    EXPECT_THAT(files.read("out/gradebook.csv"),
                HasSubstr("\"Misnamed, G\",107,misnamed,CS 1,5.00,9,100.00\n"));
}

TEST_F(Grading, TheWorkedPythonClassGetsItsGrades) {
    SKIP_WITHOUT("/usr/lib/python3/dist-packages/pytest");
    copy_example("class-python");
    EXPECT_EQ(scores(harness({"grade", "suites/class-python/suite.yaml", "suites/class-python/submissions",
                              "--out", "out"})),
              "crashing=6 misnamed=? right=10 slow=6 uncompiled=0 wrong=6");
}

} // namespace
} // namespace usbox::testing
