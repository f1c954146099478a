// Classes in the languages that courses are taught in.

#include "tests/bench/benchmarks.hpp"
#include "tests/bench/course.hpp"

namespace usbox::bench {
namespace {

constexpr int python_cases = 20;
constexpr const char* python_function = "def add(a, b):\n    total_ID = SUM\n    return total_ID\n";

std::string suite_of_cases(std::string_view file, std::string_view more = "") {
    return fmt::format(
        "programs: {{p: {{submission: {}}}}}\ntests: [{{name: add, program: p, cases: '*.in'{}}}]\n", file,
        more);
}

std::string loop_over_cases(std::string_view command) {
    return fmt::format(R"(for n in $cases; do {} <"$top/$n.in" | cmp -s - "$top/$n.ans" && echo $n; done)",
                       command);
}

Course python_programs() {
    return {.title = "Python programs",
            .cases = python_cases,
            .needs = {"python3", "-c", ""},
            .suite = suite_of_cases("main.py"),
            .file = "main.py",
            .source = "a, b = map(int, input().split())\ntotal_ID = SUM\nprint(total_ID)\n",
            .script = loop_over_cases("python3 main.py")};
}

} // namespace

void time_python_class(const fs::path& folder, int students) {
    race_course(folder, python_programs(), students);
}

void time_numpy_class(const fs::path& folder, int students) {
    Course course = python_programs();
    course.title = "Python programs that import numpy";
    course.needs = {"python3", "-c", "import numpy"};
    course.source =
        "import numpy as np\na, b = np.array(input().split(), dtype=int)\ntotal_ID = SUM\nprint(total_ID)\n";
    race_course(folder, course, students);
}

void time_calls_class(const fs::path& folder, int students) {
    Course course = python_programs();
    course.title = "Python `calls`";
    course.file = "sums.py";
    course.source = python_function;
    course.suite = "programs: {p: {submission: sums.py}}\ntests:\n- name: add\n  program: p\n  calls:\n";
    for (int number = 0; number < course.cases; ++number) {
        course.suite += fmt::format("  - {{name: case{0}, call: 'add({0}, {1})', returns: '{2}'}}\n", number,
                                    7 * number, 8 * number);
    }
    course.script = R"sh(for n in $cases; do
    python3 -c "import sys, sums; sys.exit(sums.add($n, $((7 * n))) != $((8 * n)))" && echo $n
done)sh";
    race_course(folder, course, students);
}

void time_pytest_class(const fs::path& folder, int students) {
    constexpr const char* pytest = "python3 -m pytest -q -p no:cacheprovider --junitxml=report.xml";
    Course course = python_programs();
    course.title = "pytest";
    course.needs = {"python3", "-c", "import pytest"};
    course.file = "sums.py";
    course.source = python_function;
    std::string tests = "from sums import add\n";
    std::string names;
    for (int number = 0; number < course.cases; ++number) {
        tests += fmt::format("def test_{0}(): assert add({0}, {1}) == {2}\n", number, 7 * number, 8 * number);
        names += fmt::format("test_{}, ", number);
    }
    write(folder / "test_sums.py", tests);
    course.suite = fmt::format("programs: {{p: {{submission: sums.py}}}}\n"
                               "tests: [{{name: add, uses: [p], files: [test_sums.py], run: '{}',\n"
                               "         report: {{junit: report.xml, cases: [{}]}}}}]\n",
                               pytest, names);
    course.script =
        fmt::format(R"(cp "$top/test_sums.py" . && {} -rp | sed -n 's/^PASSED.*test_//p')", pytest);
    race_course(folder, course, students);
}

void time_java_class(const fs::path& folder, int students) {
    race_course(folder,
                {.title = "Java",
                 .cases = 5,
                 .needs = {"javac", "-version"},
                 .suite = suite_of_cases("Main.java"),
                 .file = "Main.java",
                 .source = R"(import java.util.Scanner;
public class Main {
    static long addID(long a, long b) { return SUM; }
    public static void main(String[] arguments) {
        Scanner input = new Scanner(System.in);
        System.out.println(addID(input.nextLong(), input.nextLong()));
    }
})",
                 .script = "javac Main.java && " + loop_over_cases("java Main")},
                students);
}

void time_c_class(const fs::path& folder, int students) {
    race_course(folder,
                {.title = "C",
                 .cases = 30,
                 .needs = {"cc", "--version"},
                 .suite = suite_of_cases("main.c"),
                 .file = "main.c",
                 .source = R"(#include <stdio.h>
long addID(long a, long b) { return SUM; }
int main(void) {
    long a, b;
    if (scanf("%ld %ld", &a, &b) == 2) printf("%ld\n", addID(a, b));
})",
                 .script = "cc -O2 -Wall -pthread -o main main.c -lm && " + loop_over_cases("./main")},
                students);
}

// The sleepers come last, where they have the least other work to overlap with.
void time_sleepers(const fs::path& folder, int wall_seconds) {
    constexpr int students = 20;
    constexpr int sleepers = 5;
    Course course = python_programs();
    course.cases = 30;
    course.suite = suite_of_cases(course.file, fmt::format(", limits: {{wall: {}s}}", wall_seconds)) +
                   "languages: {python: {time_multiplier: 1}}\n";
    if (lacks_tools(course)) {
        return;
    }
    write_course(folder, course, students);
    const double without = seconds_for([&] { run(grader(folder)); });
    check_verdicts(folder, course, students);

    for (int sleeper = 0; sleeper < sleepers; ++sleeper) {
        const fs::path own = folder / fmt::format("class/{}", 90 + sleeper);
        fs::create_directories(own);
        write(own / course.file, fmt::format("import time\ntime.sleep({})\n", 20 * wall_seconds + sleeper));
    }
    fs::remove_all(folder / "out");
    const double with = seconds_for([&] { run(grader(folder)); });
    check_verdicts(folder, course, students, sleepers);
    fmt::print(
        "| {} Python students on {} cases, s | With {} who sleep, s | Wall limit, s | Wall limits added |\n"
        "|---|---|---|---|\n| {:.2f} | {:.2f} | {} | {:.2f} |\n",
        students, course.cases, sleepers, without, with, wall_seconds, (with - without) / wall_seconds);
}

} // namespace usbox::bench
