// Manual, extra and penalty entries, and adjustments, through the real program.

#include "tests/e2e/grading.hpp"

#include <map>
#include <tuple>

namespace usbox::testing {
namespace {

constexpr const char* more_entries = R"(- {name: design, manual: true, points: 10}
- {name: three, args: [3], expect: {stdout: 3}, extra: true, points: 2}
- {name: no goto, uses: [student], run: '! grep -Hnw goto main.sh', penalty: 3}
)";

class HandMarks : public Grading {
protected:
    HandMarks() {
        files.write("hw.yaml", std::string(suite) + more_entries);
        files.write("class/ann/main.sh", right);
        files.write("class/bob/main.sh", "echo 1 # goto");
        files.write("marks.csv", "id,design,design comment\nann,9,Neat & <b>clear</b>\nbob,2.5,\n");
    }

    [[nodiscard]] Finished grade_one(const std::string& folder) const {
        return grade(folder, {"--single", "--gradescope", "gradescope.json"});
    }
};

TEST_F(HandMarks, EveryReportGivesTheSameSum) {
    files.write("overrides.csv", "id,adjust\nbob,-1\n");
    files.write("book.csv", "id,hw\nann,\nbob,\n");
    const Finished graded =
        grade("class", {"--marks", "marks.csv", "--overrides", "overrides.csv", "--gradebook", "book.csv"});
    ASSERT_TRUE(exits(graded, 0));
    EXPECT_EQ(scores(graded), "ann=21 bob=2.5");
    EXPECT_EQ(files.read("out/gradebook.csv"), "id,hw\nann,21\nbob,2.5\n");
    EXPECT_THAT(files.read("out/grades.csv"),
                AllOf(HasSubstr("needs_review,adjust,one,two,design,three,no goto,notes\r\n"),
                      HasSubstr("\nbob,,2.5,20,3.5,0,no,-1,4,0,2.5,0,-3,\r\n")));
    EXPECT_THAT(files.read("out/junit.xml"), HasSubstr(R"(<property name="score" value="2.5")"));
    double points = 0;
    for (const Row& row : graded.rows) {
        points += row.points;
    }
    EXPECT_EQ(points, 21 + 3.5);
    EXPECT_THAT(files.read("out/feedback/bob.txt"), HasSubstr(R"(
    Tests              4 of 10
    Marked by hand     2.5 of 10
    Penalties          -3
    Adjusted by staff  -1
    Score              2.5 of 20
)"));
    EXPECT_THAT(files.read("out/feedback/ann.html"), HasSubstr("Neat &amp; &lt;b&gt;clear"));
}

TEST_F(HandMarks, AFailedCheckSaysWhatItFound) {
    std::ignore = grade("class");
    EXPECT_THAT(files.read("out/feedback/bob.txt"),
                AllOf(HasSubstr("== This check found: main.sh:1:echo 1 # goto\nfailed  no goto [-3]\n"),
                      Not(HasSubstr("exit code"))));
}

TEST_F(HandMarks, AnExtraThatEveryoneFailsHoldsNobody) {
    files.write("class/ann/main.sh", "echo $(($1 % 3))");
    files.write("class/bob/main.sh", "echo $(($1 % 3)) # too");
    const Finished graded = grade("class", {"--marks", "marks.csv"});
    EXPECT_TRUE(exits(graded, 0));
    EXPECT_THAT(graded.out, HasSubstr(R"(nobody passes "three")"));
}

TEST_F(HandMarks, APenaltyThatEveryoneGetsHoldsTheClassUntilItIsTrusted) {
    files.write("class/ann/main.sh", "echo $1 # goto");
    const Finished held = grade("class", {"--marks", "marks.csv"});
    EXPECT_TRUE(exits(held, 3));
    EXPECT_THAT(held.out, AllOf(HasSubstr(R"(nobody passes the check "no goto")"),
                                HasSubstr("it found: main.sh:1:"), Not(HasSubstr("exit code"))));
    const Finished trusted = grade("class", {"--marks", "marks.csv", "--trust-suite"});
    EXPECT_TRUE(exits(trusted, 0));
    EXPECT_THAT(trusted.out, HasSubstr(R"(2 students fail the check "no goto")"));
}

TEST_F(HandMarks, APenaltysCommandThatDoesNotWorkHoldsTheClass) {
    for (const std::string command : {"echo bad option >&2; false", "echo bad option; false"}) {
        files.write("hw.yaml", std::string(suite) + "- {name: lint, run: " + command + ", penalty: 1}");
        const Finished graded = grade("class");
        EXPECT_TRUE(exits(graded, 3));
        EXPECT_THAT(graded.out, HasSubstr(": bad option"));
    }
}

TEST_F(HandMarks, TheSumAddsUpWherePenaltiesStopAtZero) {
    files.write("class/bob/main.sh", "echo 0 # goto");
    std::ignore = grade("class", {"--marks", "marks.csv"});
    EXPECT_THAT(files.read("out/feedback/bob.txt"), HasSubstr("Penalties (-3, stopping at 0)  -2.5\n"));
}

TEST_F(HandMarks, PointsThatAreNeverReleasedHideTheGradeButNoNote) {
    files.write("hw.yaml", std::string(suite) + "- {name: secret, run: exit 0, points: 1, release: never}");
    files.write("overrides.csv", "id,score,note\nann,,Well argued\nbob,7,Appeal upheld\n");
    const Finished graded = grade("class", {"--overrides", "overrides.csv"});
    EXPECT_THAT(graded.out, HasSubstr(R"(the feedback never shows "secret")"));
    EXPECT_THAT(files.read("out/feedback/ann.txt"), HasSubstr("Well argued"));
    EXPECT_THAT(files.read("out/feedback/bob.txt"),
                AllOf(HasSubstr("Appeal upheld"), Not(HasSubstr("set the score"))));
}

TEST_F(HandMarks, AHiddenCheckSaysOnlyThatItFailed) {
    files.write("hw.yaml",
                std::string(suite) + "- {name: c, run: echo swordfish; false, penalty: 1, hidden: true}");
    std::ignore = grade("class", {"--trust-suite"});
    EXPECT_THAT(files.read("out/feedback/ann.txt"),
                AllOf(HasSubstr("Your work did not pass this check"), Not(HasSubstr("swordfish"))));
}

TEST_F(HandMarks, EnteringThemRunsNoTestAgainUnlessAsked) {
    const Finished unmarked = grade("class");
    EXPECT_TRUE(exits(unmarked, 3));
    EXPECT_THAT(unmarked.out, HasSubstr("0 graded, 2 to mark"));
    const Finished marked = grade("class", {"--marks", "marks.csv"});
    EXPECT_TRUE(exits(marked, 0));
    EXPECT_THAT(marked.json, Not(HasSubstr(R"("reused":false})")));
    EXPECT_THAT(marked.json, HasSubstr(R"("reused":true)"));
    EXPECT_THAT(marked.out, Not(HasSubstr("moved from")));
    EXPECT_THAT(grade("class", {"--marks", "marks.csv", "--no-reuse"}).json,
                Not(HasSubstr(R"("reused":true)")));

    files.write("marks.csv", "id,design\nann,8\nbob,2.5\n");
    EXPECT_THAT(grade("class", {"--marks", "marks.csv"}).out,
                HasSubstr("ann moved from 21 to 20, on design"));
}

TEST_F(HandMarks, TheBlankTableIsNeverWrittenOver) {
    std::ignore = grade("class");
    EXPECT_THAT(files.read("out/marks.csv"),
                HasSubstr("id,name,design,design comment\r\nann,,,\r\nbob,,,\r\n"));
    const std::string typed = "id;design\nann;3\nbob;\n";
    files.write("out/marks.csv", typed);
    EXPECT_THAT(grade("class", {"--reuse"}).json, HasSubstr("the marks in out/marks.csv were not used"));
    EXPECT_FALSE(files.has("out/marks-2.csv"));

    files.write("class/cyd/main.sh", right);
    std::ignore = grade("class", {"--reuse"});
    EXPECT_THAT(files.read("out/marks-2.csv"), HasSubstr("\ncyd,,,"));
    EXPECT_EQ(scores(grade("class", {"--marks", "out/marks.csv"})), "ann=15 bob=? cyd=?");
    EXPECT_EQ(files.read("out/marks.csv"), typed);
}

TEST_F(HandMarks, RunAndTheReferencesOwnCheckLeaveThemOut) {
    files.write("hw.yaml", "reference: class/ann\n" + files.read("hw.yaml"));
    const Finished ran = run_file("hw.yaml");
    EXPECT_TRUE(exits(ran, 0));
    EXPECT_EQ(ran["design"].status, "skipped");
    EXPECT_EQ(ran.at("/score") + " of " + ran.at("/max_score"), "12 of 10");
    const Finished graded = grade("class", {"--marks", "marks.csv"});
    EXPECT_EQ(scores(graded), "ann=21 bob=3.5");
    EXPECT_THAT(graded.out, Not(HasSubstr("does nothing")));
}

TEST_F(HandMarks, GradescopeGetsTheTestsScoreAndNoHold) {
    EXPECT_TRUE(exits(grade_one("class/bob"), 0));
    const std::string results = files.read("gradescope.json");
    EXPECT_EQ(json_at(results, "/score"), "1");
    EXPECT_THAT(results, AllOf(HasSubstr(R"("score": -3)"), HasSubstr("which are not in this score")));
}

TEST_F(HandMarks, OurFailureInAPenaltyIsNeitherTakenOffNorPassed) {
    files.write("hw.yaml", std::string(suite) + "- {name: lint, run: [no-such-linter], penalty: 3}");
    const Finished graded = grade_one("class/ann");
    EXPECT_TRUE(exits(graded, 3));
    EXPECT_EQ(graded["lint"].status, "error");
    EXPECT_EQ(scores(graded), "ann=?");
    EXPECT_EQ(json_at(files.read("gradescope.json"), "/score"), "10");
}

TEST_F(HandMarks, WhatIsNotReleasedIsInNoSum) {
    files.write("hw.yaml", std::string(suite) + R"(- {name: design, manual: true, points: 10, release: never}
- {name: three, args: [3], expect: {stdout: 3}, extra: true, points: 2})");
    ASSERT_TRUE(exits(grade("class"), 3));
    EXPECT_THAT(files.read("out/feedback/ann.txt"),
                AllOf(HasSubstr("no score yet"), Not(HasSubstr("design"))));
    ASSERT_TRUE(exits(grade("class", {"--marks", "marks.csv"}), 0));
    EXPECT_THAT(files.read("out/feedback/ann.txt"), AllOf(HasSubstr("Score         12 of 10"),
                                                          Not(HasSubstr("Neat")), Not(HasSubstr("by hand"))));
}

TEST_F(HandMarks, ShardsAndMergeGiveTheSameGradesWithEverythingInUse) {
    files.write("hw.yaml", "due: 2027-01-15 23:59\nlate: {penalty: 10%, per: day}\n" + files.read("hw.yaml"));
    files.write("class/dee/main.sh", right);
    files.write("roster.csv", "id,group,late_days\nann,,1\nbob,pair,0\ncyd,pair,2\ndee,,0\n");
    files.write("marks.csv", "id,design,design comment\nann,8,Good\npair,4,Both\ncyd,6,\n");
    files.write(
        "overrides.csv",
        "id,submitted,adjust\nann,2027-01-17 10:00,1\nbob,2027-01-16 10:00,-0.5\ndee,2027-01-15 10:00,\n");
    const Words tables{"--roster", "roster.csv", "--marks", "marks.csv", "--overrides", "overrides.csv"};
    EXPECT_EQ(scores(grade("class", tables)), "ann=19 bob=4 dee=? cyd=7");
    for (const std::string part : {"1", "2"}) {
        std::ignore =
            harness(Words{"grade", "hw.yaml", "class", "--shard", part + "/2", "--out", part} + tables);
    }
    EXPECT_TRUE(exits(harness({"merge", "1", "2", "--out", "merged"}), 3));
    for (const std::string name :
         {"grades.csv", "feedback/ann.txt", "feedback/bob.txt", "feedback/cyd.html"}) {
        EXPECT_THAT(files.read("out/" + name), Not(IsEmpty()));
        EXPECT_EQ(files.read("merged/" + name), files.read("out/" + name));
    }
}

TEST_F(HandMarks, KeysThatContradictEachOtherAreRefused) {
    for (const auto& [yaml, error] : std::map<std::string, std::string>{
             {"tests: [{name: a, manual: true, run: ls}]", "marked by hand, so it takes no \"run\""},
             {"tests: [{name: a, manual: true, penalty: 1}]", "cannot be a penalty"},
             {"tests: [{name: a, run: ls, points: 1, penalty: 1}]", "either earns points or takes"},
             {"tests: [{name: a, run: ls, penalty: -3}]", "expected the points to take off"},
             {"tests: [{name: a, manual: true}, {name: b, run: ls, needs: a}]", "no test can need it"},
             {"defaults: {manual: true}\ntests: [{name: a, run: ls}]", "cannot be a default"}}) {
        const Finished refused = run(yaml);
        EXPECT_TRUE(exits(refused, 2));
        EXPECT_THAT(refused.err, HasSubstr(error));
    }
}

TEST_F(HandMarks, AnEntrysOwnPointsOrPenaltyReplaceTheOtherOfTheDefaults) {
    const Finished penalised =
        run("defaults: {points: 5}\ntests: [{name: a, run: 'true'}, {name: b, run: 'false', penalty: 1}]");
    EXPECT_EQ(penalised.at("/score"), "4");
    const Finished earned =
        run("defaults: {penalty: 1}\ntests: [{name: a, run: 'true', points: 5}, {name: b, run: 'false'}]");
    EXPECT_EQ(earned.at("/score"), "4");
}

TEST_F(HandMarks, TheExampleOfChecksTellsWhatItFoundAndNothingOfItsBugs) {
    SKIP_WITHOUT("/usr/bin/python3");
    copy_example("checks");
    // It prints whatever it can find of the sort that it is given.
    files.write("suites/checks/wrong/test_sorting.py",
                files.read("suites/checks/wrong/test_sorting.py") +
                    "\nprint(insertion_sort.__code__.co_names, 'leaked')\n");
    const Finished graded =
        harness({"grade", "suites/checks/suite.yaml", "suites/checks/wrong", "--single", "--out", "out"});
    ASSERT_TRUE(exits(graded, 0));
    EXPECT_EQ(scores(graded), "wrong=5");
    EXPECT_THAT(files.read("out/feedback/wrong.txt"),
                AllOf(HasSubstr("This check found: sorting.py, line 2, uses sorted"),
                      HasSubstr("line 1: insertion_sort has no docstring"), HasSubstr("Try unusual lists."),
                      Not(HasSubstr("leaked")), Not(HasSubstr("abs"))));
}

TEST_F(HandMarks, TheExampleClassGetsItsGradebookAndItsFeedback) {
    SKIP_WITHOUT("/usr/bin/python3");
    copy_example("class-marked");
    const std::string folder = "suites/class-marked/";
    const Finished graded = harness({"grade", folder + "suite.yaml", folder + "submissions", "--out", "out",
                                     "--gradebook", folder + "worksheet.csv", "--marks", folder + "marks.csv",
                                     "--overrides", folder + "overrides.csv"});
    EXPECT_TRUE(exits(graded, 0));
    EXPECT_EQ(scores(graded), "11=20 12=13.5 13=11.5 14=18");
    EXPECT_THAT(files.read("out/gradebook.csv"), HasSubstr("B Late,Submitted for grading,13.5,"));
    EXPECT_TRUE(files.has("out/feedback.zip"));
}

} // namespace
} // namespace usbox::testing
