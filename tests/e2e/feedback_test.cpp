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
    for (const char* hidden :
         {"args: [--in=./shut.txt]", "env: {F: shut.txt}", "stdin: load shut.txt", "run: cat s*t"}) {
        EXPECT_THAT(graded_with("args: [1]", hidden).err, HasSubstr(R"(only hidden tests name "shut.txt")"));
    }
    for (const char* open : {"args: [shut.txt]", "files: [in/shut.txt]", "files: []"}) {
        EXPECT_TRUE(exits(graded_with(open, "args: [shut.txt]"), 0)) << open;
    }
}

} // namespace
} // namespace usbox::testing
