#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

// It loops for about 20 s, so that it ends by itself without a sandbox.
constexpr const char* looper = "i=0; while [ $i -lt 20000000 ]; do i=$((i+1)); done";

class RelativeLimits : public Grading {
protected:
    RelativeLimits() {
        files.write("hw.yaml", R"(reference: solution
programs: {student: {submission: [main.sh], build: '', run: sh main.sh}}
defaults: {program: student, limits: {cpu: 10x, memory: 4x}}
tests:
- {name: one, args: [1], expect: {stdout: 1}}
- {name: two, args: [2], expect: {stdout: 2}}
)");
        files.write("solution/main.sh", right);
        files.write("class/ann/main.sh", right);
    }
};

TEST_F(RelativeLimits, EndALooperAndPassARightProgram) {
    files.write("class/bob/main.sh", looper);
    const Finished graded = grade("class");
    EXPECT_EQ(scores(graded), "ann=2 bob=0");
    EXPECT_EQ(graded.rows.back().verdict, "cpu_limit");
    EXPECT_GE(std::stod(graded.at("/tests/0/limits/cpu_s")), 0.2);
}

TEST_F(RelativeLimits, NeedNoMeasureForATestThatIsMeantToRunOutOfTime) {
    files.write("hw.yaml", files.read("hw.yaml") + "- {name: stays up, run: sleep 20, limits: {wall: 100ms}, "
                                                   "expect: {verdict: wall_limit}}");
    EXPECT_EQ(scores(grade("class")), "ann=3");
}

TEST_F(RelativeLimits, AreNotDroppedForAKnownFailureThatRunsOutOfTime) {
    files.write("hw.yaml", files.read("hw.yaml") + "- {name: slow, run: sleep 20, limits: {wall: 100ms}, "
                                                   "known_failure: too slow}");
    const Finished graded = grade("class");
    EXPECT_THAT(graded.out + graded.err, HasSubstr("could not be measured"));
}

TEST_F(RelativeLimits, StayOnARegradeAndMoveWithTheReference) {
    // Each run of this reference takes another time on the clock.
    files.write("solution/main.sh", "sleep 0.2$(od -An -N1 -tu1 /dev/urandom | tr -d ' '); echo $1");
    const std::string first = grade("class").at("/tests/0/limits");
    EXPECT_GE(std::stod(json_at(first, "/wall_s")), 2);
    EXPECT_EQ(grade("class").at("/tests/0/limits"), first);
    ASSERT_TRUE(exits(grade("class", {"--only", "ann", "--replay", "one"}), 0));
    EXPECT_EQ(json_at(files.read("out/replay/results.json"), "/tests/0/limits"), first);

    files.write("solution/main.sh", right);
    EXPECT_NE(grade("class").at("/tests/0/limits"), first);
}

TEST_F(RelativeLimits, HoldANewBuildToAnOldOneUnderRun) {
    files.write("new/main.sh", std::string("[ $1 = 1 ] || { ") + looper + "; }; echo $1");
    const Finished finished = run_file("hw.yaml", {"--submission", "new"});
    EXPECT_TRUE(exits(finished, 1));
    EXPECT_EQ(finished["one"].verdict, "ok");
    EXPECT_EQ(finished["two"].verdict, "cpu_limit");
    EXPECT_THAT(finished.at("/tests/1/replay"), HasSubstr("--submission=new"));
}

TEST_F(RelativeLimits, YieldToTheDefaultsWhereTheOldBuildFails) {
    files.write("solution/main.sh", half);
    const Finished finished = run_file("hw.yaml", {"--submission", "class/ann"});
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(finished.at("/notes"), HasSubstr("did not pass"));
}

TEST_F(RelativeLimits, ASubmissionThatLacksItsFileIsNamed) {
    files.write("new/other.sh", right);
    const Finished finished = run_file("hw.yaml", {"--submission", "new"});
    EXPECT_TRUE(exits(finished, 2));
    EXPECT_THAT(finished.err, AllOf(HasSubstr("hw.yaml:2"), HasSubstr("has no")));
}

} // namespace
} // namespace usbox::testing
