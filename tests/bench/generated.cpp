#include "tests/bench/baseline.hpp"
#include "tests/bench/benchmarks.hpp"

namespace usbox::bench {
namespace {

constexpr int inputs = 200;
constexpr int rounds = 5;

void write_class(const fs::path& folder, int students) {
    const std::string adder =
        "#include <stdio.h>\nint main(void) { long a, b; if (scanf(\"%ld %ld\", &a, &b) == 2) "
        "printf(\"%ld\\n\", a + b); }\n";
    fs::create_directories(folder / "solution");
    write(folder / "solution/main.c", adder);
    for (int student = 0; student < students; ++student) {
        fs::create_directories(folder / fmt::format("class/{}", student));
        write(folder / fmt::format("class/{}/main.c", student), fmt::format("{}// {}\n", adder, student));
    }
    write(folder / "gen.c",
          "#include <stdio.h>\nint main(int n, char** v) { printf(\"%s %s\\n\", v[1], v[n - 1]); }\n");
    write(folder / "suite.yaml",
          fmt::format("reference: solution\nprograms: {{p: {{submission: main.c}}, gen: {{source: gen.c}}}}\n"
                      "tests: [{{name: random, program: p, generate: {{program: gen, count: {}}}}}]\n",
                      inputs));
}

} // namespace

// The builds and the inputs are cached by a first run. All else that `grade` does is counted, the reference's
// runs included.
void time_generated(const fs::path& folder, int students) {
    write_cases(folder, inputs);
    write_class(folder, students);
    const std::string program = folder / "bare";
    run({"cc", "-O2", "-Wall", "-pthread", "-o", program, folder / "solution/main.c", "-lm"});
    const auto spawn_bare = [&] {
        for_each_case(students, workers, [&](int /*student*/) {
            spawn_loop({program}, folder, inputs, 1);
            return true;
        });
    };
    const double first = seconds_for([&] { run(grader(folder)); });
    const auto [bare, graded] = race(rounds, spawn_bare, [&] { run(grader(folder)); });
    fmt::print(
        "| C submissions x {} generated inputs | Bare spawns, s | Graded, s | Ratio | With the builds and "
        "the inputs to make, s |\n|---|---|---|---|---|\n| {} | {:.2f} | {:.2f} | {:.2f} | {:.2f} |\n",
        inputs, students, bare, graded, graded / bare, first);
}

} // namespace usbox::bench
