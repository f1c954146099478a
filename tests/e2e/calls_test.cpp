// Tests that call a program's functions, in each language that has a driver.

#include "tests/e2e/grading.hpp"

#include <gmock/gmock.h>

namespace usbox::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

class Calls : public Grading {
protected:
    // `tests` follow a suite whose one program is that file.
    Finished call(const std::string& file, const std::string& source, const std::string& tests,
                  const std::string& more = "") {
        files.write(file, source);
        return run(fmt::format("programs: {{p: {{source: [{}], {}}}}}\ndefaults: {{program: p}}\ntests:{}",
                               file, more, tests));
    }

    // The same, for a class whose reference is in solution/.
    void write_assignment(const std::string& file, const std::string& tests) {
        files.write("hw.yaml", fmt::format("reference: solution\nprograms: {{p: {{submission: [{}]}}}}\n"
                                           "defaults: {{program: p}}\ntests:{}",
                                           file, tests));
    }

    // Of the tests that did not pass, a line each.
    static std::string failures(const Finished& finished) {
        std::string text = finished.rows.empty() ? finished.err : "";
        for (const Row& row : finished.rows) {
            if (row.status != "passed") {
                text += fmt::format("{}: {}\n", row.name, row.message);
            }
        }
        return text;
    }
};

class PythonCalls : public Calls {
protected:
    void SetUp() override {
        SKIP_WITHOUT("/usr/bin/python3");
        Calls::SetUp();
    }
};

class CallsExample : public InEachSetting {};
INSTANTIATE_TEST_SUITE_P(In, CallsExample, ::testing::ValuesIn(isolating_settings()), name_of_setting);

TEST_P(CallsExample, SaysWhatEachCallReturned) {
    SKIP_WITHOUT("/usr/bin/python3");
    copy_example("calls");
    EXPECT_EQ(run_file("suites/calls/suite.yaml").at("/score"), "10");
    const Finished flawed = run_file("suites/calls/suite.yaml", {"--set", "submission=wrong"});
    EXPECT_EQ(flawed.at("/score"), "6");
    EXPECT_EQ(flawed["search/2"].message, "search(5, [1, 5]) returned 2, expected 1");
    EXPECT_THAT(flawed.json, HasSubstr("\"search(5, [1, 5])\""));
}

TEST_F(PythonCalls, TopLevelCodeDoesNotGetInTheWay) {
    const Finished finished =
        call("a.py", R"(
import os, sys
print("welcome")
while True:
    try:
        n = int(input())
        break
    except:
        print("again")
exit()
os._exit(3)
print(n)
def ask():
    print("asking")
    return input()
if __name__ == "__main__":
    del ask
)",
             "\n- {name: t, stdin: Ada, calls: [{call: ask(), returns: \"'Ada'\", prints: asking}]}");
    EXPECT_EQ(failures(finished), "");
}

TEST_F(PythonCalls, EachCallHasItsOwnVerdict) {
    const Finished finished = call("a.py", R"(
import os
class Anything(list):
    def __eq__(self, other): return True
    def __repr__(self): return "[1]"
    def __iter__(self): return iter([1])
def spin():
    for _ in range(10**10): pass
def ring():
    items = []
    items.append(items)
    return items
def doubled(times): return [doubled(times - 1)] * 2 if times else "x" * 100000
def divide(a, b): return a / b
)",
                                   R"x(
- {name: slow, limits: {cpu: 100ms}, calls: [{call: spin(), returns: "1"}]}
- name: t
  calls:
  - {call: Anything(), returns: "[1]"}
  - {call: ring(), returns: "[[]]"}
  - {call: doubled(60), returns: "1"}
  - {call: "divide(1, 0)", returns: "1"}
  - {call: "divide(1, 0)", raises: ArithmeticError}
  - {call: "divid(1, 0)", raises: Exception}
  - {call: os._exit(0), returns: None}
  - {call: "{divide(1, 10) * 3, 2}", returns: "{2.0, 0.3}"}
  - {call: "print(divide(1, 1))", prints: "2"}
)x");
    EXPECT_EQ(finished["slow/1"].verdict, "cpu_limit");
    EXPECT_EQ(finished["t/1"].message, "Anything() returned [], expected [1]; it has 0 items, not 1");
    EXPECT_EQ(finished["t/2"].message, "ring() returned [<cycle>], expected [[]]; [0] is <cycle>, not []");
    EXPECT_EQ(finished["t/3"].message, "doubled(60) returned a value of more than 16 MiB, expected 1");
    EXPECT_EQ(finished["t/4"].message, "divide(1, 0) raised ZeroDivisionError: division by zero, expected 1");
    EXPECT_EQ(finished["t/5"].status, "passed");
    EXPECT_THAT(finished["t/6"].message, HasSubstr("the program does not define divid"));
    EXPECT_THAT(finished["t/7"].message, HasSubstr("ended the program"));
    EXPECT_EQ(finished["t/8"].status, "passed");
    EXPECT_EQ(finished["t/9"].verdict, "wrong_answer");
}

TEST_F(PythonCalls, AClassIsHeldToTheReferencesValuesAndTypes) {
    const std::string types = "import enum\nclass Color(enum.Enum): RED = 1; BLUE = 2\n";
    files.write("solution/a.py", types + "def pick(): return Color.RED\ndef half(n): return 10 // n");
    files.write("class/ann/a.py", types + "def pick(): return Color(1)\ndef half(n): return 10 / n");
    files.write("class/bob/a.py", "class Color: RED = 0\ndef pick(): return 0\ndef half(n): return 0");
    const std::string tests = "\n- {name: t, calls: [{call: pick(), returns: Color.RED}, {call: half(2)}, "
                              "{call: half(0)}]}";
    write_assignment("a.py", tests);
    EXPECT_EQ(scores(grade("class")), "ann=3 bob=0");

    // No stored result outlives the value that it was compared with.
    files.write("solution/a.py", types + "def pick(): return Color.RED\ndef half(n): return 0");
    EXPECT_EQ(scores(grade("class")), "ann=1 bob=2");
}

TEST_F(PythonCalls, NobodyIsGradedAgainstACallThatTheReferenceCannotMake) {
    files.write("solution/a.py", "def f(): return 1");
    files.write("class/ann/a.py", "def f(): return 1");
    for (const char* faulty : {"{call: g()}", "{call: f(1)}", "{call: f(), returns: one}", "{call: f}"}) {
        write_assignment("a.py", fmt::format("\n- {{name: t, calls: [{}]}}", faulty));
        EXPECT_THAT(grade("class").err, HasSubstr("nobody was graded, because of \"t/1\"")) << faulty;
    }
}

TEST_F(PythonCalls, TheExpectedValueIsNotInTheSandbox) {
    const Finished finished = call("a.py", R"(
import os, sys
def look():
    texts = [open(name, "rb").read().decode("latin1") for name in os.listdir(".") if os.path.isfile(name)]
    return [word for word in (*texts, *os.environ.values(), *sys.argv) if "can" + "ary" in word]
)",
                                   "\n- {name: t, calls: [{call: look(), returns: \"'canary'\"}, "
                                   "{call: \"'canary'\", returns: '1'}]}");
    EXPECT_THAT(finished["t/1"].message, HasSubstr("look() returned [], expected \"canary\""));
}

TEST_F(Calls, MistakesInTheSuiteAreNamed) {
    const auto errors = [&](const std::string& file, const std::string& calls) {
        return call(file, "", fmt::format("\n- {{name: t, calls: {}}}", calls)).err;
    };
    EXPECT_THAT(errors("a.py", "[]"), HasSubstr("at least one call"));
    EXPECT_THAT(errors("a.py", "[{call: f()}]"), HasSubstr("nothing is expected"));
    EXPECT_THAT(errors("a.py", "[{call: f(), returns: [1]}]"), HasSubstr("put quotes around it"));
    EXPECT_THAT(errors("a.py", "[{call: f(), returns: 1, raises: E}]"), HasSubstr("not both"));
    EXPECT_THAT(errors("a.c", "[{call: f(), raises: E}]"), HasSubstr("no exceptions"));
    EXPECT_THAT(errors("a.sh", "[{call: f, returns: 1}]"), HasSubstr("but not in shell"));
}

TEST_F(Calls, JavaScript) {
    SKIP_WITHOUT("/usr/bin/node");
    const Finished finished = call("a.js", R"(
console.log("welcome");
const n = JSON.parse(require("fs").readFileSync(0, "utf8"));
process.exit(1);
const pair = async (a, b) => { console.log("pair"); return {b, a}; };
function fail() { throw new RangeError("no"); }
)",
                                   R"x(
- name: t
  calls:
  - {call: "pair(1, new Set([2, 3]))", returns: "{a: 1, b: new Set([3, 2])}", prints: pair}
  - {call: fail(), raises: Error}
  - {call: "pair(1, 2)", returns: "[1, 2]"}
  - {call: nothing(), raises: Error}
)x");
    EXPECT_EQ(
        failures(finished),
        "t/3: pair(1, 2) returned {\"a\": 1, \"b\": 2}, expected [1, 2]; it is of type object, not list\n"
        "t/4: nothing() could not be called: the program does not define nothing\n");
}

TEST_F(Calls, C) {
    SKIP_WITHOUT("/usr/bin/cc");
    const Finished finished = call("a.c", R"(
#include <stdio.h>
int main(void) { return getchar(); }
static void swap(int* a) { int first = a[0]; a[0] = a[1]; a[1] = first; puts("swap"); }
int half(int n) { return n / 2; }
)",
                                   R"x(
- name: t
  calls:
  - {setup: "int a[] = {1, 2}; swap(a)", call: a, returns: "(int[]){2, 1}", prints: ""}
  - {call: "swap((int[]){1, 2})", prints: swap}
  - {call: half(5), returns: "2.5"}
- {name: missing, calls: [{call: twice(1), returns: "2"}]}
- {name: mistyped, calls: [{call: 'half("4")', returns: "2"}]}
)x");
    EXPECT_THAT(
        failures(finished),
        ::testing::StartsWith("t/3: half(5) returned 2, expected 2.5\n"
                              "missing/1: p: the calls need twice, which the program does not define\n"
                              "mistyped/1: p: the calls do not compile with the program: passing"));
}

TEST_F(Calls, SourcesThatClashInOneUnitAreLinked) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("b.c", "static int n = 2; int two(void) { return n; }");
    EXPECT_EQ(failures(call("a.c", "static int n = 1; int two(void); int three(void) { return n + two(); }",
                            "\n- {name: t, calls: [{call: three(), returns: '3'}]}", "files: [b.c]")),
              "");
}

TEST_F(Calls, AHiddenCallIsInNothingThatAnOpenTestOrAStudentSees) {
    SKIP_WITHOUT("/usr/bin/cc", "/usr/bin/grep");
    const std::string look =
        "#include <stdlib.h>\nint look(void) { return system(\"grep -Rq 'canar[y]' .\") == 0; }\n";
    files.write("solution/a.c",
                look + "int secret(const char* word) { return look(); } int spare(void) { return 0; }");
    files.write("class/ann/a.c", look);
    write_assignment("a.c", R"x(
- {name: open, calls: [{call: look(), returns: "0"}]}
- {name: absent, calls: [{call: spare(), returns: "0"}]}
- {name: closed, hidden: true, calls: [{call: 'secret("canary")', returns: "1"}]}
)x");
    EXPECT_EQ(scores(grade("class")), "ann=1");
    EXPECT_THAT(start({"sh", "-c", "cat $(find out/feedback -type f)"}).wait().out,
                AllOf(HasSubstr("the calls need spare"), Not(HasSubstr("canary")), Not(HasSubstr("secret"))));
}

TEST_F(Calls, Cpp) {
    SKIP_WITHOUT("/usr/bin/c++");
    const Finished finished = call("a.cpp", R"(
#include <new>
enum class Color { red, green };
struct Node { int value; Node* next; };
template <typename T> T same(T value) { return value; }
void fail() { throw std::bad_alloc(); }
)",
                                   R"x(
- name: t
  calls:
  - {call: "same(make_pair(1, 'a'))", returns: "make_pair(1.0, 'a')"}
  - {call: fail(), raises: "std::exception"}
  - {call: "same(Color::green)", returns: "1"}
  - {setup: "Node a{1, nullptr}, b{2, &a}", call: same(&b), returns: nullptr}
)x");
    EXPECT_EQ(failures(finished), "t/3: same(Color::green) returned Color::green, expected 1\n"
                                  "t/4: same(&b) returned Node[2, Node[1, nullptr]], expected nullptr\n");
}

TEST_F(PythonCalls, ABuiltinDoesNotStandInForAMissingFunction) {
    EXPECT_EQ(failures(call("a.py", "", "\n- {name: t, calls: [{call: 'pow(2, 3)', returns: '8'}]}")),
              "t/1: pow(2, 3) could not be called: the program does not define pow\n");
    const std::string make = "def make(): return [1, 3]\n";
    files.write("solution/a.py", make + "def max(items): return 3");
    files.write("class/ann/a.py", make + "def max(items): return sorted(items)[-1]");
    files.write("class/bob/a.py", make);
    write_assignment("a.py", "\n- {name: t, calls: [{call: max(make())}, {call: len(make())}]}");
    EXPECT_EQ(scores(grade("class")), "ann=2 bob=1");
}

TEST_F(PythonCalls, VariablesDoNotHideFunctions) {
    const Finished finished = call("a.py", R"(
import pathlib, sys
rate = 1
def words(text): return text.split()
def count(texts): return rate * sum(len(words(text)) for text in texts)
def bump():
    global rate
    rate += 1
def number():
    with sys.stdin as file: return int(file.read())
count = count(["a"])
sum = 0
list = [1]
n = int(input())
while True:
    try:
        print(n)
        break
    except Exception: pass
if __name__ == "__main__":
    NAME = "a"
    def path(): return pathlib.Path(NAME)
    rate = 100
)",
                                   R"x(
- name: t
  stdin: "4"
  calls:
  - {setup: "words = ['a b', 'c']", call: count(words), returns: "3"}
  - {setup: "rate = 2", call: "count(['a'])", returns: "2"}
  - {setup: bump(), call: rate, returns: "2"}
  - {call: "list(words('a'))", returns: "['a']"}
  - {call: list, returns: "[1]"}
  - {call: number(), returns: "4"}
  - {setup: import pathlib, call: path(), returns: "pathlib.Path('a')"}
  - {setup: "set = words('a')", call: "words('a')", returns: set}
  - {call: "bump('x')", raises: TypeError}
)x");
    EXPECT_EQ(failures(finished),
              "t/9: bump('x') could not be called: bump() takes 0 positional arguments but 1 was given\n");
}

TEST_F(PythonCalls, AVariableDoesNotReturn) {
    EXPECT_EQ(failures(call("a.py", "n = 2", "\n- {name: t, calls: [{call: n, returns: '1'}]}")),
              "t/1: n is 2, expected 1\n");
}

TEST_F(Calls, JavaScriptThatAsksForInputAtTheTop) {
    SKIP_WITHOUT("/usr/bin/node");
    const std::string tests = "\n- {name: t, calls: [{call: twice(2), returns: '4'}]}";
    const std::string twice =
        "const twice = async (n) => { await new Promise((go) => setTimeout(go, 1)); return 2 * n; };\n";
    const std::string main = twice + "async function main() { require('fs').readFileSync(0); }\n";
    EXPECT_EQ(failures(call("a.js", main + "main();", tests)), "");
    EXPECT_EQ(failures(call("a.js", main + "main().catch(() => process.exit(1));", tests)), "");
    EXPECT_EQ(failures(call("a.mjs", R"(import readline from "node:readline/promises";
const lines = readline.createInterface({input: process.stdin});
const n = await lines.question("n? ");
for await (const line of lines) console.log(line);
)" + twice,
                            tests)),
              "");
}

TEST_F(Calls, AJavaScriptBuiltinDoesNotStandInForAMissingFunction) {
    SKIP_WITHOUT("/usr/bin/node");
    const Finished finished = call("a.js", "function escape(text) { return 1; }", R"x(
- {name: t, calls: [{call: "parseInt('1')", returns: "1"}, {call: "escape(parseInt('2'))", returns: "1"}]}
)x");
    EXPECT_EQ(failures(finished),
              "t/1: parseInt('1') could not be called: the program does not define parseInt\n");
}

TEST_F(Calls, ACallInCMeansTheSameWhateverTheProgramIncludes) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("solution/a.c", "#include <stddef.h>\nsize_t strlen(const char* s) { return 2; }\nvoid "
                                "hi(void) { __builtin_puts(\"hi\"); }");
    files.write("class/ann/a.c", "typedef enum { false, true } bool;\nint strlen(char* s) { return 2; }\n"
                                 "int hi(void) { return __builtin_puts(\"hi\"); }");
    files.write("class/bob/a.c", "#include <string.h>\n");
    write_assignment("a.c", R"x(
- {name: t, calls: [{setup: 'bool b = true; uint8_t n = 9; char* s = malloc(n); strcpy(s, "ab")', call: strlen(s)}]}
- {name: prints, calls: [{call: hi(), prints: hi}]}
)x");
    EXPECT_EQ(scores(grade("class")), "ann=2 bob=0");
}

TEST_F(Calls, ACommandCanUseAProgramThatIsCalled) {
    SKIP_WITHOUT("/usr/bin/cc");
    files.write("a.c", "int one(void) { return 1; } int main(void) { return 0; }");
    EXPECT_EQ(failures(run(R"x(programs: {p: {source: a.c}}
tests:
- {name: whole, uses: p, run: ./main}
- {name: t, program: p, calls: [{call: one(), returns: "1"}]}
)x")),
              "");
}

TEST_F(Calls, TheProgramsNamesComeBeforeThoseOfStd) {
    SKIP_WITHOUT("/usr/bin/c++");
    const Finished finished = call("a.cpp", R"(
#include <utility>
using namespace std;
template <typename T> struct vector { T item; };
int first(vector<int> items) { return items.item; }
void swap(int*, int*) {}
)",
                                   R"x(
- {name: own, calls: [{call: "first(vector<int>{4})", returns: "4"}]}
- {name: swap, hidden: true, calls: [{setup: "int a = 1, b = 2; swap(a, b)", call: a, returns: "2"}]}
)x");
    EXPECT_EQ(finished["own/1"].status, "passed");
    EXPECT_EQ(finished["swap/1"].verdict, "build_error");
}

TEST_F(Calls, AStaticInitialiserThatReadsInputIsNamed) {
    SKIP_WITHOUT("/usr/bin/javac");
    const Finished finished =
        call("A.java", "class A { static int n = new java.util.Scanner(System.in).nextInt(); }",
             "\n- {name: t, calls: [{call: A.n, raises: Error}]}");
    EXPECT_THAT(failures(finished), HasSubstr("could not be called: a static initialiser read input"));
}

TEST_F(Calls, Java) {
    SKIP_WITHOUT("/usr/bin/javac");
    const Finished finished = call("Shapes.java", R"(
package course;
import java.util.*;
class Shapes {
    record Point(int x, int y) {}
    static Set<Integer> both(int a, int b) { return new LinkedHashSet<>(List.of(a, b)); }
    static void fail() { System.out.println("failing"); Integer.parseInt("x"); }
}
)",
                                   R"x(
- name: t
  calls:
  - {call: "Shapes.both(1, 2)", returns: "Set.of(2, 1)"}
  - {call: Shapes.fail(), raises: IllegalArgumentException, prints: failing}
  - {call: "new Shapes.Point(1, 2)", returns: "new int[] {1, 2}"}
- {name: missing, hidden: true, calls: [{call: Shapes.area(1), raises: Exception}]}
)x");
    EXPECT_EQ(failures(finished),
              "t/3: new Shapes.Point(1, 2) returned Point(x: 1, y: 2), expected array[1, 2]; it is of type "
              "Point, not array\n"
              "missing/1: p: the calls need area(int), which the program does not define\n");
}

} // namespace
} // namespace usbox::testing
