// What a student is told of a build, from what real tools print.

#include "harness/build/build_account.hpp"
#include "tests/unit/property.hpp"

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

BuildResult failed(const std::string& printed, const std::vector<BuildFile>& files, bool hidden = false) {
    BuildResult result{.verdict = Verdict::build_error, .hidden = hidden};
    account_for_build(printed, files, result);
    return result;
}

std::string mistake_in(const BuildResult& result) {
    const Mistake mistake = result.mistake.value_or(Mistake{});
    const SourceLine place = mistake.place.value_or(SourceLine{});
    return place.file + ":" + std::to_string(place.line) + ": " + mistake.text;
}

std::string told(const BuildResult& result) {
    return mistake_in(result) + result.hint + result.student_log;
}

TEST(BuildAccount, FindsTheFirstErrorOfEachTool) {
    const std::vector<BuildFile> files{{"a.c"}, {"A.java"}, {"a.rs"}, {"a.py"}, {"a.js"}, {"a.sh"}};
    const std::vector<std::pair<std::string, std::string>> logs{
        {"cc -Werror -o main a.c\na.c: In function ‘main’:\na.c:1:5: warning: unused ‘error’\n"
         "a.c:3:9: error: ‘x’ undeclared\n    3 | x;\nmake: *** [Makefile:2: main] Error 1\n",
         "a.c:3: ‘x’ undeclared"},
        {"a.c:1:1: warning: w\nputs(\"b.c:9: error: no\");\n^\n./a.c:2:1: error: yes\n1 error generated.\n",
         "a.c:2: yes"},
        {"\x1b[01m\x1b[Ka.c:4:1:\x1b[m\x1b[K \x1b[01;31m\x1b[Kerror: \x1b[m\x1b[Kbad\n", "a.c:4: bad"},
        {"a.c:5:14:   required from here\n/usr/include/c++/12/a.c:45:23: error: no match\n",
         "a.c:5: no match"},
        {"/usr/bin/ld: /tmp/c.o: in function `main':\na.c:(.text+0x1): undefined reference to `f'\n"
         "collect2: error: ld returned 1 exit status\n",
         ":0: undefined reference to `f'"},
        {"a.c:3:1: warning: implicit declaration of function ‘puts’\n"
         "a.c:8:3: warning: implicit declaration of function ‘print’; did you mean ‘printf’?\n"
         "a.c:(.text+0x1): undefined reference to `print'\n",
         "a.c:8: undefined reference to `print'"},
        {"/usr/bin/ld: /box/work/a.c:2: undefined reference to `f'\n", "a.c:2: undefined reference to `f'"},
        {"A.java:1: error: cannot find symbol\n g(1);\n ^\n  symbol:   method g(int)\n1 error\n",
         "A.java:1: cannot find symbol: method g(int)"},
        {"warning: unused\n --> a.rs:1:1\nerror[E0308]: mismatched types\n --> a.rs:2:37\n  |\n"
         "  |     ---   ^^^ expected `i32`, found `&str`\n\nerror: aborting due to 1 previous error\n",
         "a.rs:2: mismatched types: expected `i32`, found `&str`"},
        {"  File \"a.py\", line 7\n    def f(:\n          ^\nSyntaxError: invalid syntax\n",
         "a.py:7: SyntaxError: invalid syntax"},
        {"Sorry: IndentationError: unexpected indent (a.py, line 2)",
         "a.py:2: IndentationError: unexpected indent"},
        {"/box/work/a.js:1\nlet a = (;\n         ^\n\nSyntaxError: Unexpected token ';'\n"
         "    at wrapSafe (node:internal/modules/cjs/loader:1464:18)\n\nNode.js v20.1.0\n",
         "a.js:1: SyntaxError: Unexpected token ';'"},
        {"a.sh: line 1: syntax error near `then'\n", "a.sh:1: syntax error near `then'"},
    };
    for (const auto& [log, mistake] : logs) {
        const BuildResult result = failed(log, files);
        EXPECT_EQ(mistake_in(result), mistake) << log;
        EXPECT_THAT(result.student_log,
                    Not(::testing::ContainsRegex("-Werror|make:|collect2|wrapSafe|warning")));
    }
}

TEST(BuildAccount, ExplainsLetterCaseAndVoidMain) {
    const std::vector<BuildFile> files{{"a.c", "\nvoid main (void) {}"}, {"lib/List.h"}};
    EXPECT_THAT(failed("a.c:1:10: fatal error: Stdio.h: No such file or directory", files).hint,
                HasSubstr("write stdio.h"));
    EXPECT_THAT(failed("a.c:1:10: fatal error: 'list.h' file not found", files).hint,
                HasSubstr("write List.h"));
    EXPECT_EQ(failed("a.c:1:10: fatal error: 'Other.h' file not found", files).hint, "");
    EXPECT_THAT(failed("a.c:2:1: error: ‘::main’ must return ‘int’", files).hint, HasSubstr("int main"));
    BuildResult built;
    account_for_build("", files, built);
    EXPECT_THAT(built.hint, HasSubstr("a.c:2: with `void main`"));
}

const std::vector<BuildFile> with_driver{
    {"add.h", "int add(int a) { return a; }\n"},
    {"driver.c", "int main() { return add(1200, mul(SECRET)); /* many arguments */ }\n", true}};

TEST(BuildAccount, AnErrorInADriverLeadsToTheStudentsOwnLine) {
    const BuildResult result = failed("driver.c:1:21: error: too many arguments to function ‘add’\n"
                                      "    1 | int main() { return add(1200, mul(SECRET));\n"
                                      "In file included from driver.c:1:\nadd.h:1:5: note: declared here\n",
                                      with_driver);
    EXPECT_THAT(told(result), AllOf(HasSubstr("add.h:1: too many arguments to function ‘add’"),
                                    HasSubstr("int add(int a)"), Not(HasSubstr("1200"))));
}

TEST(BuildAccount, NamesAMissingFunctionUnlessOnlyHiddenTestsUseTheProgram) {
    const std::string log = "driver.c:1:9: error: ‘mul’ was not declared in this scope\n"
                            "driver.c:1:9: error: ‘SECRET’ was not declared in this scope\n";
    EXPECT_THAT(told(failed(log, with_driver)), AllOf(HasSubstr("‘mul’"), Not(HasSubstr("SECRET"))));
    EXPECT_THAT(told(failed(log, with_driver, true)), Not(HasSubstr("mul")));
}

TEST(BuildAccount, NoOutputOfAnyToolGetsASecretWordThrough) {
    for_all([] {
        const std::string log =
            text_from({"\n", "\nadd.h:1:2: error: ", "\nadd.h:1: warning: ", "\ndriver.c:1:1: error: ",
                       "\nadd.h:9: note: ", "\nerror: ", "\n --> add.h:1:1", "\n    1 | ", "\n  ^\n",
                       "\n  File \"add.h\", line 1\n", "\nSyntaxError: ", " SECRET ", " ‘SECRET’ ", "(1200,",
                       "\nSECRET:1: error: ", "\nSECRET/add.h:1: error: "});
        BuildResult result{.verdict = *rc::gen::element(Verdict::ok, Verdict::build_error)};
        account_for_build(log, with_driver, result);
        RC_ASSERT(told(result).find("SECRET") == std::string::npos);
        RC_ASSERT(told(result).find("1200") == std::string::npos);
    });
}

} // namespace
} // namespace usbox::testing
