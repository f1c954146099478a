#include "tests/bench/baseline.hpp"
#include "tests/bench/benchmarks.hpp"

namespace usbox::bench {
namespace {

constexpr int cases = 30;

// The same compiles and spawns, with no sandbox.
void grade_bare(const fs::path& folder, int students) {
    for_each_case(students, workers, [&](int student) {
        const std::string program = folder / fmt::format("bare-{}", student);
        run({"cc", "-O2", "-Wall", "-pthread", "-o", program,
             folder / fmt::format("class/{}/main.c", student), "-lm"});
        spawn_loop({program}, folder, cases, 1);
        return fs::remove(program);
    });
}

void write_class(const fs::path& folder, int students) {
    write_cases(folder, cases);
    write(folder / "suite.yaml",
          "programs: {p: {submission: main.c}}\n"
          "tests: [{name: add, program: p, cases: '*.in', limits: {cpu: 250ms, wall: 500ms}}]\n");
    for (int student = 0; student < students; ++student) {
        fs::create_directories(folder / fmt::format("class/{}", student));
        write(folder / fmt::format("class/{}/main.c", student),
              fmt::format("#include <stdio.h>\nint main(void) {{ long a{0}, b; if (scanf(\"%ld %ld\", &a{0}, "
                          "&b) == 2) printf(\"%ld\\n\", a{0} + b); }}\n",
                          student));
    }
}

} // namespace

void time_class(const fs::path& folder, int students) {
    write_class(folder, students);
    const double bare = seconds_for([&] { grade_bare(folder, students); });
    Bytes peak;
    const double first = seconds_for([&] { peak = run(grader(folder)); });
    check_all_passed(folder, students * cases);
    write(folder / "0.in", "1 2\n");
    write(folder / "0.ans", "3\n");
    const double again = seconds_for([&] { run(grader(folder, {"--reuse"})); });
    fmt::print(
        "| C submissions x {} cases | Bare, s | Graded, s | Ratio | Largest process | Regrade after one case "
        "changed, s | Ratio to the first |\n|---|---|---|---|---|---|---|\n"
        "| {} | {:.2f} | {:.2f} | {:.2f} | {} | {:.2f} | {:.3f} |\n",
        cases, students, bare, first, first / bare, to_string(peak), again, again / first);
}

void time_stragglers(const fs::path& folder, int students) {
    write_class(folder, students);
    fmt::print("| {} C submissions x {} cases | s | Ratio |\n|---|---|---|\n", students, cases);
    double plain = 0;
    for (const auto& [name, body] : {std::pair("one more prints nothing", ""),
                                     {"one more loops", "for (volatile long n = 0; n < 20000000000; ++n) {}"},
                                     {"one more sleeps", "sleep(20);"}}) {
        fs::create_directories(folder / "class/odd");
        write(folder / "class/odd/main.c",
              fmt::format("#include <unistd.h>\nint main(void) {{ {} }}\n", body));
        fs::remove_all(folder / "out");
        const double seconds = seconds_for([&] { run(grader(folder)); });
        plain = plain == 0 ? seconds : plain;
        fmt::print("| {} | {:.2f} | {:.2f} |\n", name, seconds, seconds / plain);
    }
}

} // namespace usbox::bench
