#include "tests/e2e/grading.hpp"

namespace usbox::testing {
namespace {

constexpr const char* divides_by_zero = R"(#include <stdio.h>
int main(void) {
    int n = 1;
    if (scanf("%d", &n) == 1) puts("started");
    printf("%d\n", 9 / n);
    return 0;
}
)";

std::string mistake_of(const Finished& graded, std::size_t test) {
    const std::string at = fmt::format("/tests/{}/mistake/", test);
    return fmt::format("{} {} {}", graded.at(at + "file"), graded.at(at + "line"), graded.at(at + "text"));
}

class DiagnosingInEachSetting : public InEachSetting {};
INSTANTIATE_TEST_SUITE_P(Modes, DiagnosingInEachSetting, ::testing::ValuesIn(isolating_settings()),
                         name_of_setting);

TEST_P(DiagnosingInEachSetting, ACrashNamesItsLineUnderStrictFlagsAndSmallLimits) {
    SKIP_WITHOUT("/usr/bin/gcc");
    files.write("hw.yaml", R"(programs:
  p: {submission: main.c, build: 'gcc -Wall -Wextra -Werror -ansi -pedantic -static -s -o main main.c'}
defaults: {program: p, stdin: '0', limits: {memory: 16MiB, address_space: 64MiB}}
tests: [{name: open}, {name: secret, hidden: true}]
)");
    files.write("class/a/main.c", divides_by_zero);
    const Finished graded = harness(Words{"grade", "hw.yaml", "class", "--out", "out"} + setting.options);
    if (graded["open"].verdict == "ok") {
        GTEST_SKIP() << "this processor does not trap a division by zero";
    }
    EXPECT_EQ(graded["open"].signal, "SIGFPE");
    EXPECT_EQ(graded["open"].errors, "");
    EXPECT_EQ(mistake_of(graded, 0), R"("main.c" 5 "division by zero")");
    EXPECT_THAT(graded.at("/tests/0/hint"), HasSubstr("lost in a buffer"));
    EXPECT_THAT(graded.at("/tests/1"), Not(AnyOf(HasSubstr("\"mistake\""), HasSubstr("lost in a buffer"))));
}

using Diagnosing = Grading;

TEST_F(Diagnosing, AWrongAnswerNamesItsOverflowAndIsNotDiagnosedTwice) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("hw.yaml",
                "programs: {p: {submission: main.c}}\ntests: [{name: t, program: p, expect: {stdout: 9}}]");
    files.write("class/a/main.c", "int v[100];\nint main(int count, char** words) {\n"
                                  "    volatile int item = v[99 + count];\n}\n");
    const Finished graded = grade("class");
    EXPECT_EQ(graded["t"].verdict, "wrong_answer");
    EXPECT_EQ(mistake_of(graded, 0), R"("main.c" 3 "index 100 is outside v[100]")");

    std::filesystem::remove_all(files / "out/.builds");
    const Finished reused = grade("class", {"--reuse"});
    EXPECT_EQ(reused.at("/tests/0/reused"), "true");
    EXPECT_EQ(mistake_of(reused, 0), mistake_of(graded, 0));
    EXPECT_EQ(std::ranges::distance(std::filesystem::directory_iterator(files / "out/.builds")), 1);

    EXPECT_THAT(grade("class", {"--only", "a", "--replay", "t"}).out, HasSubstr("main.c:3: index 100"));
}

TEST_F(Diagnosing, TheLineIsTheStudentsAndNeverTheDrivers) {
    SKIP_WITHOUT("/usr/bin/cc", "/usr/bin/make");
    files.write("Makefile", "main: driver.o list.o\n\t$(CC) -o $@ $^\n");
    files.write("driver.c", "void fill(void);\nvoid set(int* p) { *p = 1; }\nint main(void) { fill(); }\n");
    files.write("hw.yaml", "programs: {p: {submission: list.c, files: [Makefile, driver.c], build: make}}\n"
                           "tests: [{name: t, program: p}]");
    files.write("class/a/list.c", "void set(int*);\nvoid fill(void) {\n    set(0);\n}\n");
    const Finished graded = grade("class");
    EXPECT_EQ(mistake_of(graded, 0), R"("list.c" 3 "a null pointer is used")");
    EXPECT_THAT(graded.json, Not(HasSubstr("lost in a buffer")));
}

TEST_F(Diagnosing, ABuildThatCannotBeSanitizedLeavesTheResultAsItWas) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("hw.yaml", "programs: {p: {submission: main.c, build: /usr/bin/cc -o main main.c}}\n"
                           "tests: [{name: t, program: p}]");
    files.write("class/a/main.c", "#include <stdlib.h>\nint main(void) { abort(); }\n");
    const Finished graded = grade("class");
    EXPECT_EQ(scores(graded), "a=0");
    EXPECT_EQ(graded["t"].signal, "SIGABRT");
    EXPECT_THAT(graded.at("/tests/0"), Not(HasSubstr("\"mistake\"")));
}

// The program stands in for GoogleTest, which is slow to compile.
TEST_F(Diagnosing, AFrameworksCaseIsNotBlamedForAnothersLine) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("cases.c", R"(#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void a(int), b(int*);
int main(int count, char** words) {
    const char* filter = getenv("GTEST_FILTER");
    if (filter) puts("Note: Google Test filter");
    fflush(stdout);
    int runs_a = !filter || strstr(filter, "T.a");
    if (runs_a) a(3 + count);
    if (!filter || strstr(filter, "T.b")) b(0);
    fprintf(fopen("r.xml", "w"), "<testsuite>%s</testsuite>", runs_a ? "<testcase classname='T' name='a'/>" : "");
}
)");
    files.write("hw.yaml",
                "programs: {p: {submission: m.c, files: [cases.c], build: cc -o main m.c cases.c}}\n"
                "tests: [{name: u, program: p, report: {junit: r.xml, cases: [T.a, T.b]}}]");
    files.write("class/a/m.c",
                "int v[4];\nvoid a(int i) { volatile int item = v[i]; }\nvoid b(int* p) { *p = 1; }\n");
    const Finished graded = grade("class");
    EXPECT_EQ(graded["u/T.a"].verdict, "ok");
    EXPECT_EQ(mistake_of(graded, 1), R"("m.c" 3 "a null pointer is used")");
}

TEST_F(Diagnosing, ATracebackNamesItsLine) {
    SKIP_WITHOUT("/usr/bin/python3");
    files.write("hw.yaml", "programs: {p: {submission: main.py}}\ntests: [{name: t, program: p}]");
    files.write("class/a/main.py", "def half(n):\n    return n[1]\nhalf([])\n");
    EXPECT_EQ(mistake_of(grade("class"), 0),
              R"("main.py" 2 "an uncaught exception: IndexError: list index out of range")");
}

} // namespace
} // namespace usbox::testing
