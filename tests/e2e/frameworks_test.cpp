// Real test frameworks, and submissions that end their process.

#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

constexpr const char* pytest = "/usr/lib/python3/dist-packages/pytest";
constexpr const char* xmlrunner = "/usr/lib/python3/dist-packages/xmlrunner";

class RealFrameworks : public Grading {
protected:
    RealFrameworks() {
        files.write("ref/hw.py", "def f(x): return x\n");
        files.write("class/a/hw.py", "import os\ndef f(x):\n    if x == 1:\n        print('last words')\n"
                                     "        os._exit(0)\n    return x\n");
    }

    Finished grade_python(const std::string& keys) {
        files.write("hw.yaml", "reference: ref\nprograms: {p: {submission: hw.py}}\n"
                               "tests: [{name: u, uses: p, files: ['test_*.py'], " +
                                   keys + "}]");
        return grade("class");
    }
};

TEST_F(RealFrameworks, AnExitCostsOnePytestCaseWhateverItsNameAndCommand) {
    SKIP_WITHOUT(pytest);
    files.write("test_hw.py",
                "import hw, pytest\n@pytest.mark.parametrize('x', [1, 2], ids=['a::b [c]', 'd.e \"f'])\n"
                "def test_f(x): assert hw.f(x) == x\n");
    const Finished finished = grade_python(
        "run: 'PYTHONPATH=. python3 -m pytest -x --junitxml=r.xml | cat', report: {junit: r.xml}");
    EXPECT_EQ(scores(finished), "a=1");
    EXPECT_THAT(finished["u/test_f[a::b [c]]"].output, HasSubstr("last words"));
}

TEST_F(RealFrameworks, UnittestsReportsAreGatheredAndASubtestFailsItsTest) {
    SKIP_WITHOUT(xmlrunner);
    files.write("test_hw.py", R"(import hw, unittest
class A(unittest.TestCase):
    def test_all(self):
        for x in range(2):
            with self.subTest(x=x): self.assertEqual(hw.f(x), x)
class B(unittest.TestCase):
    def test_two(self): self.assertEqual(hw.f(2), 2)
)");
    files.write("class/b/hw.py", "def f(x): return x or 5\n");
    const Finished finished =
        grade_python("run: [python3, -m, xmlrunner, discover, -o, r], report: {junit: 'r/*.xml'}");
    EXPECT_EQ(scores(finished), "a=1 b=1");
    const std::string page = files.read("out/feedback/b.txt");
    EXPECT_THAT(page, HasSubstr("5 != 0"));
    EXPECT_EQ(page.find("in test_all"), page.rfind("in test_all"));
}

TEST_F(RealFrameworks, GradescopesMarksWeighScoreAndHideCases) {
    SKIP_WITHOUT(pytest);
    files.write("test_hw.py", R"(# As gradescope_utils marks them.
import hw, unittest
class A(unittest.TestCase):
    def test_part(self): A.test_part.__score__ = 8 if hw.f(2) == 2 else 2
    test_part.__weight__ = 8
    def test_open(self): self.assertEqual(hw.f(3), 3)
    test_open.__weight__ = 1
    def test_shut(self): print("SECRET"); self.assertEqual(hw.f(4), 4, "SECRET")
    test_shut.__weight__, test_shut.__visibility__ = 1, "hidden"
)");
    files.write("class/a/hw.py", "def f(x): return 0\n");
    EXPECT_EQ(
        scores(grade_python("run: python3 -m pytest --junitxml=r.xml, report: {junit: r.xml}, points: 20")),
        "a=4");
    EXPECT_THAT(files.read("out/feedback/a.txt"), AllOf(HasSubstr("0 != 3"), Not(HasSubstr("SECRET"))));
}

TEST_F(RealFrameworks, GradescopesRunnerTellsNoSecretAndReportsAFailedSubtest) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("test_hw.py", R"(# Marks and reports as gradescope_utils does.
import hw, json, unittest
class A(unittest.TestCase):
    def test_1(self): self.assertEqual(hw.f("SECRET"), "SECRET")
    test_1.__hide_errors__ = "try again"
    def test_2(self):
        with self.subTest(): self.assertEqual(hw.f(2), 2)
tests = []
class Result(unittest.TestResult):
    def processResult(self, test, error=None):
        tests.append({"name": str(test), "output": "Test Failed: %s" % error[1] if error else ""})
    addSuccess = addFailure = processResult
unittest.defaultTestLoader.loadTestsFromTestCase(A).run(Result())
print(json.dumps({"tests": tests}))
)");
    files.write("class/a/hw.py", "def f(x, seen=[]):\n    seen.append(x)\n    return seen\n");
    EXPECT_EQ(scores(grade_python("run: python3 test_hw.py >r.json, report: {junit: r.json}")), "a=0");
    EXPECT_THAT(files.read("out/feedback/a.txt"),
                AllOf(HasSubstr("try again"), HasSubstr("[2] != 2"), Not(HasSubstr("SECRET"))));
}

TEST_F(RealFrameworks, AHiddenCaseThatCrashesWithoutAReferenceShowsNoOutputOrParameter) {
    files.write("class/a/hw.sh", "echo $1; exit 3");
    files.write("t.sh", R"(case ${GTEST_FILTER:-Id/77123} in
*Id/77123*) . ./hw.sh;; # Its visibility is hidden.
*open*) echo '<testcase name="open"/>' >r.xml;;
*) echo '<testsuite/>' >r.xml;;
esac
)");
    const std::string suite_start =
        "programs: {p: {submission: hw.sh}}\ntests: [{name: u, uses: p, files: [t.sh], "
        "run: sh t.sh SECRET$((6*7)), report: {junit: r.xml, cases: [open, Id/77123]}";
    files.write("hw.yaml", suite_start + "}]");
    EXPECT_EQ(scores(grade("class", {"--trust-suite"})), "a=1");
    EXPECT_THAT(files.read("out/feedback/a.txt"), Not(HasSubstr("SECRET42")));
    files.write("hw.yaml", suite_start + ", hidden: true}]");
    EXPECT_EQ(scores(grade("class", {"--trust-suite"})), "a=1");
    EXPECT_THAT(files.read("out/feedback/a.txt"), AllOf(HasSubstr("u/Id[#2]"), Not(HasSubstr("77123"))));
}

TEST_F(RealFrameworks, NamesThatChangeFromRunToRunAreTheSuitesFault) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("test_hw.py", "import os\nprint('<testcase name=\"%s\"/>' % os.urandom(16).hex())\n");
    const Finished finished = grade_python("run: python3 test_hw.py >r.xml, report: {junit: r.xml}");
    EXPECT_NE(finished.code, 0);
    EXPECT_THAT(finished.err, HasSubstr("hw.yaml:3: the names of this test's cases change from run to run"));
}

TEST_F(RealFrameworks, ACrashCostsOneGoogleTestCaseThoughTheCommandHasAFilter) {
    SKIP_WITHOUT("/usr/bin/c++", "/usr/include/gtest/gtest.h");
    files.write("t.cpp",
                "#include <gtest/gtest.h>\nTEST(F, Crashes) { __builtin_trap(); }\nTEST(F, Passes) {}\n");
    const Finished finished =
        run(R"(programs: {p: {source: t.cpp, build: c++ t.cpp -lgtest_main -lgtest -pthread -o main}}
tests: [{name: u, program: p, args: [--gtest_filter=F.*, "--gtest_output=xml:r.xml"],
         report: {junit: r.xml, cases: [F.Crashes, Passes]}}])");
    EXPECT_EQ(finished["u/F.Crashes"].verdict, "runtime_error");
    EXPECT_EQ(finished["u/Passes"].status, "passed");
}

TEST_F(RealFrameworks, JUnit4And5PassTheCasesBesideOnesThatExit) {
    SKIP_WITHOUT("/usr/bin/javac", "/usr/share/java/junit-platform-console-standalone.jar",
                 "/usr/share/java/junit4.jar");
    files.write("T.java", R"(public class T {
    @org.junit.Test public void oldExits() { System.exit(0); }
    @org.junit.Test public void oldPasses() {}
    @org.junit.jupiter.api.Test void exits() { System.exit(0); }
    @org.junit.jupiter.api.Test void passes() {}
})");
    const Finished finished = run(
        R"yaml(vars: {jars: "/usr/share/java/junit-platform-console-standalone.jar:/usr/share/java/junit4.jar"}
programs: {p: {source: T.java, build: [javac, -cp, "${jars}", T.java], run: [java]}}
tests:
- name: u
  uses: p
  run: [java, -Xmx128m, "-XX:TieredStopAtLevel=1", -cp, ".:${jars}", org.junit.platform.console.ConsoleLauncher, -c, T, --reports-dir=.]
  limits: {wall: 60s}
  report: {junit: "TEST-*.xml", cases: ["passes()", oldPasses]}
)yaml");
    EXPECT_TRUE(exits(finished, 0));
    EXPECT_THAT(finished.names(), ElementsAre("u/passes()", "u/oldPasses"));
}

} // namespace
} // namespace usbox::testing
