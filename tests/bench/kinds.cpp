// Each kind of test against its own loop, and the cost of starting at all.

#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "tests/bench/baseline.hpp"
#include "tests/bench/benchmarks.hpp"

#include <sys/wait.h>

namespace usbox::bench {
namespace {

constexpr int rounds = 5;

// In the Kattis protocol. As an interactor, it first passes the input on.
constexpr std::string_view judge_source = R"(#include <stdio.h>
int main(int count, char** arguments) {
    long first, second, wanted, got;
    if (fscanf(fopen(arguments[1], "r"), "%ld %ld", &first, &second) != 2) return 1;
    if (fscanf(fopen(arguments[2], "r"), "%ld", &wanted) != 1) return 1;
    if (count > 4) printf("%ld %ld\n", first, second), fflush(stdout);
    return scanf("%ld", &got) == 1 && got == wanted ? 42 : 43;
})";

Words judge_for(const fs::path& folder, int index, const Words& more = {}) {
    Words command{folder / "judge", folder / fmt::format("{}.in", index),
                  folder / fmt::format("{}.ans", index), folder};
    command.insert(command.end(), more.begin(), more.end());
    return command;
}

bool accepts(pid_t judge) {
    return os::wait_for(judge) == W_EXITCODE(42, 0);
}

void check_bare(const fs::path& folder, int count) {
    const Words add{built("add")};
    const os::Fd null = os::open("/dev/null", O_WRONLY);
    for_each_case(count, workers, [&](int index) {
        const auto output = output_of(add, os::open(folder / fmt::format("{}.in", index), O_RDONLY));
        return accepts(launch(judge_for(folder, index), os::sealed_copy(output.value_or("")), null));
    });
}

void interact_bare(const fs::path& folder, int count) {
    const Words add{built("add")};
    for_each_case(count, workers, [&](int index) {
        const os::Pipe question = os::make_pipe();
        const os::Pipe answer = os::make_pipe();
        const pid_t judge = launch(judge_for(folder, index, {"ask"}), answer.read, question.write);
        return os::wait_for(launch(add, question.read, answer.write)) == 0 && accepts(judge);
    });
}

} // namespace

void time_kinds(const fs::path& folder, int count) {
    fmt::print("| Tests | With no sandbox, ms each | The harness | Ratio |\n|---|---|---|---|\n");
    const auto row = [&](const char* name, int tests, const std::string& suite,
                         const std::function<void()>& bare) {
        write(folder / "suite.yaml", suite);
        const auto [theirs, ours] = race(rounds, bare, [&] { run(harness(folder)); });
        fmt::print("| {} {} | {:.3f} | {:.3f} | {:.2f} |\n", tests, name, 1000 * theirs / tests,
                   1000 * ours / tests, ours / theirs);
    };
    const auto on_cases = [](const std::string& keys, const char* glob = "*.in") {
        return fmt::format("tests: [{{name: t, cases: '{}', {}}}]\n", glob, keys);
    };
    const Words add{built("add")};
    std::string inline_suite = fmt::format("defaults: {{binary: '{}'}}\ntests:\n", add[0]);
    for (int index = 0; index < 5 * count; ++index) {
        inline_suite +=
            fmt::format("- name: t{0}\n  stdin: {0} 1\n  expect: {{stdout: {1}}}\n", index, index + 1);
    }
    row("inline in YAML", 5 * count, inline_suite, [&] {
        for_each_case(5 * count, workers, [&](int index) {
            return output_of(add, os::sealed_copy(fmt::format("{} 1", index))) ==
                   fmt::format("{}\n", index + 1);
        });
    });

    write_cases(folder, count);
    write(folder / "add.cpp",
          "#include <iostream>\nint main() { long a, b; std::cin >> a >> b; std::cout << a + b << '\\n'; }");
    run({"c++", "-O2", "-o", folder / "dynamic", folder / "add.cpp"});
    row("of a dynamic C++ program", count, on_cases("binary: ./dynamic"),
        [&] { spawn_loop({folder / "dynamic"}, folder, count); });

    const int few = std::min(count, 200);
    fs::create_directory(folder / "few");
    write_cases(folder / "few", few);
    write(folder / "add.py", "print(sum(map(int, input().split())))");
    row("of a Python script", few, on_cases("files: add.py, run: [python3, add.py]", "few/*.in"),
        [&] { spawn_loop({"/usr/bin/python3", folder / "add.py"}, folder / "few", few); });

    write(folder / "judge.c", judge_source);
    run({"cc", "-O2", "-o", folder / "judge", folder / "judge.c"});
    const auto judged = [&](const char* keys) {
        return "programs: {judge: {source: judge.c}}\n" +
               on_cases(fmt::format("binary: '{}', {}", add[0], keys));
    };
    row("with a checker", count, judged("compare: {checker: judge, protocol: kattis}"),
        [&] { check_bare(folder, count); });
    row("with an interactor", count, judged("interactor: {program: judge, protocol: kattis, args: [ask]}"),
        [&] { interact_bare(folder, count); });
}

void time_growth(const fs::path& folder, int count) {
    fmt::print(
        "| Cases | With no sandbox, ms each | The harness | Ratio | Its memory |\n|---|---|---|---|---|\n");
    for (const int cases : {count / 50, count}) {
        write_cases(folder, cases);
        fs::remove_all(folder / "out");
        Bytes peak;
        const auto [theirs, ours] = race(
            cases == count ? 1 : rounds, [&] { spawn_loop({built("add")}, folder, cases); },
            [&] { peak = run(harness(folder)); });
        fmt::print("| {} | {:.3f} | {:.3f} | {:.2f} | {} |\n", cases, 1000 * theirs / cases,
                   1000 * ours / cases, ours / theirs, to_string(peak));
    }
}

void time_start(const fs::path& folder, int count) {
    write_cases(folder, 1);
    const Words bubblewrap{"bwrap", "--unshare-all", "--ro-bind", "/",       "/",    "--proc",
                           "/proc", "--dev",         "/dev",      "--tmpfs", "/tmp", "/bin/true"};
    fmt::print("| Whole process | ms | bubblewrap, ms | Ratio |\n|---|---|---|---|\n");
    const auto row = [&](const char* name, const Words& command) {
        const auto [theirs, ours] = race(count, [&] { run(bubblewrap); }, [&] { run(command); });
        fmt::print("| {} | {:.2f} | {:.2f} | {:.2f} |\n", name, 1000 * ours, 1000 * theirs, ours / theirs);
    };
    row("`--version`", {built("usbox-harness"), "--version"});
    row("`sandbox`", {built("usbox-harness"), "sandbox", "5", "2", "64", "/bin/true"});
    row("`sandbox --accounting proc`",
        {built("usbox-harness"), "sandbox", "--accounting", "proc", "5", "2", "64", "/bin/true"});
    row("A suite of one test", harness(folder));
}

// Under systemd, the cgroup comes with a scope that it must be asked for.
void time_scope(const fs::path& /*folder*/, int count) {
    const auto call = [](const char* accounting) {
        run({built("usbox-harness"), "sandbox", "--accounting", accounting, "60", "0", "64", "/bin/true"});
    };
    const auto [without, with] = race(count, [&] { call("proc"); }, [&] { call("cgroup"); });
    fmt::print("| `sandbox` without a cgroup, ms | With one | Ratio |\n|---|---|---|\n| {:.1f} | {:.1f} | "
               "{:.2f} |\n",
               1000 * without, 1000 * with, with / without);
}

} // namespace usbox::bench
