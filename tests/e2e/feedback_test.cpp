// What a student is told, and what is kept from them.

#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

using ::testing::ContainsRegex;

class Telling : public Grading {
protected:
    // Grades the folder work/, and gives the text, the page and Gradescope's results.
    [[nodiscard]] Words told() const {
        EXPECT_TRUE(exits(grade("work", {"--single", "--trust-suite", "--gradescope", "scope.json"}), 0));
        return {files.read("out/feedback/work.txt"), files.read("out/feedback/work.html"),
                files.read("scope.json")};
    }
};

TEST_F(Telling, AFailedTestShowsWhatWasAskedAndAHiddenOneOnlyItsHint) {
    files.write("hw.yaml", R"(programs: {p: {submission: main.sh}}
defaults: {program: p}
tests:
- {name: open, description: Greets, hint: Say hello, args: [Ada], stdin: typed, expect: {stdout: wanted}}
- {name: empty, expect: {stdout: other}}
- {name: shut, hidden: true, description: CANARY, hint: Try zero, args: [CANARY], expect: {stdout: CANARY2}})");
    files.write("work/main.sh", "echo printed $1");
    EXPECT_THAT(told(), Each(AllOf(HasSubstr("0 of 3 tests passed"), HasSubstr("Fix this first"),
                                   HasSubstr("Greets"), HasSubstr("Say hello"), HasSubstr("main.sh Ada"),
                                   HasSubstr("typed"), HasSubstr("the input is empty"), HasSubstr("Try zero"),
                                   Not(ContainsRegex("CANARY|stdout|wrong_answer")))));
}

TEST_F(Telling, ACheckersMessageKeepsItsLinesAndSpaces) {
    files.write("c.sh", R"(printf 'expected\n #\n##\n' > "$3/teammessage.txt"; exit 43)");
    files.write("hw.yaml", "programs: {p: {submission: main.sh}, c: {source: c.sh}}\n"
                           "tests: [{name: t, program: p, compare: {checker: c, protocol: kattis}}]");
    files.write("work/main.sh", right);
    EXPECT_THAT(told()[1], AllOf(HasSubstr("expected\n #\n##\n"), Not(HasSubstr("# ##"))));
}

TEST_F(Telling, NoTrickMakesTheCompilerQuoteADriver) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("driver.c", "#include \"add.h\"\nint main(void) { int CANARY; return add(1200, 34); }\n");
    files.write("hw.yaml", "programs: {p: {submission: add.h, source: driver.c}}\n"
                           "tests: [{name: builds, uses: p}, {name: shut, program: p, hidden: true}]");
    for (const char* header :
         {"int add(int a) { return a; }", "int add(int a, int b) { return a; }",
          "#line 2 \"driver.c\"\nint add(;", "#define add(a, b) ({ _Static_assert(0, #a); })"}) {
        files.write("work/add.h", header);
        EXPECT_THAT(told(), Each(Not(ContainsRegex("CANARY|1200")))) << header;
    }
    files.write("work/add.h", "int add(int a) { return a; }");
    EXPECT_THAT(told(), Each(HasSubstr("add.h:1: too many arguments")));
}

TEST_F(Telling, ATracebackQuotesTheStudentsLineButNotTheDrivers) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("driver.py", "import hw\nprint(hw.half(4))  # CANARY\n");
    files.write("hw.yaml", "programs: {p: {submission: hw.py, files: [driver.py], run: python3 driver.py}}\n"
                           "tests: [{name: open, program: p}, {name: shut, program: p, hidden: true}]");
    files.write("work/hw.py", "def half(n):\n    return n // 0\n");
    EXPECT_THAT(told(), Each(AllOf(HasSubstr("return n // 0"), Not(HasSubstr("CANARY")))));
}

TEST_F(Telling, AFileThatOnlyHiddenTestsNameReachesAnOpenTestOnlyByName) {
    files.write("in/shut.txt", "CANARY");
    files.write("work/main.sh", right);
    const auto graded_with = [&](const std::string& open, const std::string& hidden) {
        files.write("hw.yaml", fmt::format("programs: {{p: {{submission: main.sh}}}}\n"
                                           "defaults: {{program: p, files: ['in/*.txt']}}\n"
                                           "tests: [{{name: o, {}}}, {{name: h, hidden: true, {}}}]",
                                           open, hidden));
        return grade("work", {"--single"});
    };
    for (const char* hidden : {"args: [--in=./shut.txt]", "env: {F: shut.txt}", "stdin: load shut.txt",
                               "run: cat s*t", "dialogue: [{send: shut.txt}]"}) {
        EXPECT_THAT(graded_with("args: [1]", hidden).err, HasSubstr(R"(only hidden tests name "shut.txt")"));
    }
    for (const char* open : {"args: [shut.txt]", "files: [in/shut.txt]", "files: []"}) {
        EXPECT_TRUE(exits(graded_with(open, "args: [shut.txt]"), 0)) << open;
    }
}

TEST_F(Telling, AHiddenCallNamesAFileButAPlainWordOfInputDoesNot) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("words", "CANARY");
    files.write("work/hw.py", "def f(x): pass");
    const auto errors_with = [&](const std::string& hidden) {
        files.write("hw.yaml", fmt::format("programs: {{p: {{submission: hw.py}}}}\n"
                                           "defaults: {{program: p, files: [words]}}\n"
                                           "tests: [{{name: o}}, {{name: h, hidden: true, {}}}]",
                                           hidden));
        return grade("work", {"--single"}).err;
    };
    for (const char* hidden :
         {R"x(calls: [{call: "f('words')", returns: '1'}])x",
          R"x(calls: [{setup: "n = 'words'", call: f(n), returns: '1'}])x", "stdin: words"}) {
        EXPECT_THAT(errors_with(hidden), HasSubstr("only hidden tests name")) << hidden;
    }
    EXPECT_THAT(errors_with("stdin: two words"), Not(HasSubstr("only hidden tests name")));
}

TEST_F(Telling, AFrameworksFileWithAHiddenCaseIsNotQuoted) {
    SKIP_WITHOUT("/usr/bin/python3", "/usr/lib/python3/dist-packages/pytest");
    files.write("test_m.py", R"(import unittest, m  # The mark is that of gradescope_utils.
BOX = m.box("CANARY")
class T(unittest.TestCase):
    def test_open(self): pass
    def test_shut(self): pass
    test_shut.__visibility__ = "hidden"
)");
    files.write("ref/m.py", "def box(text): pass");
    files.write("work/m.py", "def box(): pass");
    files.write("hw.yaml", R"(reference: ref
programs: {p: {submission: m.py}}
tests: [{name: u, uses: p, files: [test_m.py], run: python3 -m pytest --junitxml=r.xml, report: {junit: r.xml}}])");
    EXPECT_THAT(told(), Each(AllOf(HasSubstr("TypeError"), Not(HasSubstr("CANARY")))));

    files.write("hw.yaml", R"(programs: {p: {submission: m.py, files: [test_m.py]}}
tests: [{name: u, uses: p, run: python3 -m pytest --junitxml=r.xml, report: {junit: r.xml, cases: [test_open, test_shut]}}])");
    EXPECT_THAT(told(), Each(AllOf(HasSubstr("TypeError"), Not(HasSubstr("CANARY")))));
}

TEST_F(Telling, ACallThatDoesNotCompileIsShownUnlessItIsHidden) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("hw.yaml", R"(programs: {p: {submission: m.c}}
defaults: {program: p}
tests:
- {name: open, hint: Define it, calls: [{call: twice(2), prints: CANARY}]}
- {name: shut, hidden: true, calls: [{call: CANARY(2), prints: CANARY}]})");
    files.write("work/m.c", "int once(int n) { return n; }\n");
    EXPECT_THAT(told(), Each(AllOf(HasSubstr("could not call your function: the calls need twice"),
                                   HasSubstr("twice(2)"), HasSubstr("Define it"),
                                   Not(ContainsRegex("CANARY|did not build")))));
    EXPECT_THAT(files.read("out/results.json"), HasSubstr("\"twice(2)\""));
}

TEST_F(Telling, CallsWithOneCauseAreToldOnceAndKeepTheirOwnOutcomes) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("hw.yaml", R"(programs: {p: {submission: m.py}}
defaults: {program: p}
tests:
- {name: raises, calls: [{call: bad(1), returns: '1'}, {call: bad(2), returns: '2'}]}
- {name: lacks, calls: [{call: gone(1), returns: '1'}, {call: gone(2), returns: '2'}]}
- {name: wrong, calls: [{call: text(1), returns: '11'}, {call: text(2), returns: '22'}]}
- {name: mute, calls: [{call: text(3), prints: '3'}]})");
    files.write("work/m.py", "def bad(n): return x\ndef text(n): return str(n)\n");
    const std::string text = told()[0];
    EXPECT_THAT(text, AllOf(HasSubstr("m.py:1: an uncaught exception: NameError: name 'x' is not defined\n"),
                            HasSubstr(R"(text(2) returned "2", expected 22)"), HasSubstr("but must print it"),
                            HasSubstr("Call:"), Not(ContainsRegex("Command:|Input:|stdout"))));
    EXPECT_EQ(text.find("Traceback"), text.rfind("Traceback"));
    EXPECT_EQ(text.find("does not define gone"), text.rfind("does not define gone"));
}

TEST_F(Telling, ADialoguesInputIsTheLinesThatItSends) {
    files.write("hw.yaml",
                "programs: {p: {submission: main.sh}}\n"
                "tests: [{name: t, program: p, dialogue: [{send: Ada}, {expect: Hi}, {send: Bob}]}]");
    files.write("work/main.sh", "read name");
    EXPECT_THAT(told()[0], ContainsRegex("Input:\n +Ada\n +Bob\n"));
}

} // namespace
} // namespace usbox::testing
