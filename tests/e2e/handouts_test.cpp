// What students are given: the feedback at each stage of release, and the bundle of open tests.

#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

class Releasing : public Grading {
protected:
    Releasing() { files.write("class/ann/main.sh", half); }

    std::string feedback(const std::string& due, const Words& options = {}) {
        files.write("hw.yaml",
                    std::string(suite) +
                        "- {name: later, args: [3], expect: {stdout: 1}, points: 5, release: after_due}\n"
                        "due: " +
                        due);
        EXPECT_EQ(scores(grade("class", options)), "ann=9");
        return files.read("out/feedback/ann.txt");
    }
};

TEST_F(Releasing, FeedbackLeavesOutATestUntilItIsDue) {
    EXPECT_THAT(feedback("2200-01-01"), AllOf(HasSubstr("4 of 10"), Not(HasSubstr("later"))));
    EXPECT_THAT(feedback("2200-01-01", {"--release", "after_due"}), HasSubstr("9 of 15"));
    EXPECT_THAT(feedback("2020-01-01"), AllOf(HasSubstr("9 of 15"), HasSubstr("later")));
}

TEST_F(Releasing, AHeldGradeDoesNotNameTheSuspectTest) {
    files.write("hw.yaml",
                std::string(suite) + "- {name: SECRET, run: echo 1, expect: {stdout: 2}, release: never}");
    files.write("class/bo/main.sh", right);
    const Finished held = grade("class");
    EXPECT_TRUE(exits(held, 3));
    EXPECT_THAT(held.out, HasSubstr(R"(nobody passes "SECRET")"));
    EXPECT_THAT(files.read("out/feedback/bo.txt") + files.read("out/feedback/bo.html"),
                AllOf(HasSubstr("the suite may be at fault"), Not(HasSubstr("SECRET"))));
}

TEST_F(Releasing, ATestCannotNeedOneThatIsReleasedLater) {
    files.write("hw.yaml", std::string(suite) + "- {name: a, release: never}\n- {name: b, needs: [a]}\n");
    const Finished finished = grade("class");
    EXPECT_TRUE(exits(finished, 2));
    EXPECT_THAT(finished.err, HasSubstr("released later"));
}

class StudentBundle : public Packed {
protected:
    void pack_and_unpack(const std::string& folder) {
        const Finished packed = harness({"pack", "hw.yaml", "--student"});
        ASSERT_TRUE(exits(packed, 0));
        shell("bsdtar -xf open-tests.zip -C " + folder + "; ! grep -r SECRET " + folder +
              "/open-tests/suite");
    }
};

TEST_F(StudentBundle, PrintsTheFeedbackOfGradingFromWithinTheStudentsFolder) {
    files.write("hw.yaml", std::string(suite) + "- {name: SECRET, hidden: true, stdin: SECRET data}\n");
    files.write("class/work/main.sh", half);
    ASSERT_TRUE(exits(grade("class", {"--filter", "one", "--filter", "two"}), 0));
    pack_and_unpack("class/work");

    const Finished tried = start({"sh", "-c", "cd class/work && sh open-tests/run-tests"}).wait();
    EXPECT_TRUE(exits(tried, 1));
    EXPECT_EQ(tried.out, files.read("out/feedback/work.txt"));
    files.write("class/work/main.sh", right);
    EXPECT_TRUE(exits(start({"sh", "class/work/open-tests/run-tests", "class/work"}).wait(), 0));
}

TEST_F(StudentBundle, CarriesWhatTheReferenceTaughtAndNotTheReference) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("hw.yaml", R"yaml(reference: solution
programs: {student: {submission: [hw.py]}}
tests:
- {name: f, program: student, limits: {cpu: 10x}, calls: [{call: f(2)}, {call: f(0)}]}
)yaml");
    files.write("solution/hw.py", "def f(SECRET): return [4 // SECRET, b'\\xff']");
    files.write("work/hw.py", "def f(n): return [4 // n, b'\\xff']");
    pack_and_unpack(".");
    const Words run_tests{"sh", "open-tests/run-tests", "work"};
    EXPECT_THAT(start(run_tests).wait().out, HasSubstr("2 of 2 tests passed"));
    files.write("work/hw.py", "def f(n): return [n, b'']");
    EXPECT_THAT(start(run_tests).wait().out, HasSubstr("0 of 2 tests passed"));
}

TEST_F(StudentBundle, SaysThatATestNeedsAGeneratedOne) {
    files.write("hw.yaml", R"yaml(reference: solution
programs: {student: {submission: [main.sh]}, gen: {source: gen.sh}}
defaults: {program: student}
tests:
- {name: random, generate: {program: gen, count: 2}}
- {name: quick, needs: [random], limits: {cpu: 10x}}
)yaml");
    files.write("gen.sh", "echo $1");
    files.write("solution/main.sh", "cat");
    pack_and_unpack(".");
    EXPECT_THAT(files.read("open-tests/caveat.txt"), HasSubstr("quick"));
}

} // namespace
} // namespace usbox::testing
