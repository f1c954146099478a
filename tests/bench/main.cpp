// Prints Markdown tables. Times are compared only within one run.

#include "harness/model/units.hpp"
#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/lease.hpp"
#include "harness/os/own_cgroup.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"
#include "tests/bench/baseline.hpp"

#include <algorithm>
#include <atomic>
#include <fstream>
#include <functional>
#include <random>
#include <thread>

#include <fmt/core.h>
#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox::bench {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr int workers = 2;

// Our programs are beside this one.
std::string built(const char* name) {
    return fs::read_symlink("/proc/self/exe").replace_filename(name);
}

void write(const fs::path& path, std::string_view text) {
    std::ofstream(path) << text;
}

// Returns the peak memory of its largest process.
Bytes run(const Words& command) {
    int status = 0;
    rusage usage{};
    if (::wait4(os::spawn(command, {-1, -1, -1}, environ), &status, 0, &usage) == -1 || status != 0) {
        throw std::runtime_error(command.front() + " failed");
    }
    return kibibytes(static_cast<std::uint64_t>(usage.ru_maxrss));
}

Words harness(const fs::path& folder, const Words& options = {}) {
    Words command{built("usbox-harness"), folder / "suite.yaml", "--out", folder / "out", "-j",
                  std::to_string(workers)};
    command.insert(command.end(), options.begin(), options.end());
    return command;
}

nlohmann::json results_in(const fs::path& folder) {
    return nlohmann::json::parse(os::Contents::of(folder / "out/results.json").bytes());
}

std::string modes_in(const fs::path& folder) {
    const nlohmann::json modes = results_in(folder).at("environment");
    return fmt::format("{}, {}", modes.at("isolation").get<std::string>(),
                       modes.at("accounting").get<std::string>());
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values.at(values.size() / 2);
}

struct Contender {
    std::string name;
    std::function<void()> run;
    int rounds;
    std::vector<double> seconds;
};

void write_cases(const fs::path& folder, int count) {
    std::string ctest;
    for (int index = 0; index < count; ++index) {
        write(folder / fmt::format("{}.in", index), fmt::format("{} {}\n", index, 7 * index));
        write(folder / fmt::format("{}.ans", index), fmt::format("{}\n", 8 * index));
        ctest += fmt::format("add_test(t{0} /bin/sh -c \"exec '{1}' <{0}.in\")\n"
                             "set_tests_properties(t{0} PROPERTIES PASS_REGULAR_EXPRESSION \"^{2}\n\")\n",
                             index, built("add"), 8 * index);
    }
    write(folder / "CTestTestfile.cmake", ctest);
    write(folder / "suite.yaml",
          fmt::format("tests: [{{name: add, binary: '{}', cases: '*.in'}}]\n", built("add")));
}

void time_cases(const fs::path& folder, int count) {
    constexpr int many = 9;
    write_cases(folder, count);
    std::vector<Contender> contenders{
        {"posix_spawn loop, no sandbox", [&] { spawn_loop({built("add")}, folder, count, workers); }, many}};
    for (const char* isolation : {"namespaces", "landlock", "basic"}) {
        for (const char* accounting : {"cgroup", "proc"}) {
            contenders.push_back(
                {fmt::format("usbox-harness: {}, {}", isolation, accounting),
                 [=] { run(harness(folder, {"--isolation", isolation, "--accounting", accounting})); },
                 many});
        }
    }
    const Words bubblewrap{"/usr/bin/bwrap",
                           "--unshare-all",
                           "--die-with-parent",
                           "--ro-bind",
                           built("add"),
                           "/add",
                           "--proc",
                           "/proc",
                           "--dev",
                           "/dev",
                           "--tmpfs",
                           "/tmp",
                           "/add"};
    contenders.push_back(
        {"bubblewrap for each case, no limits", [&] { spawn_loop(bubblewrap, folder, count, workers); }, 1});
    contenders.push_back({"CTest, no sandbox",
                          [&] { run({"ctest", "--test-dir", folder, "-j", std::to_string(workers)}); }, 1});

    // Round by round, so that a slow moment of the host's falls on all of them.
    for (int round = 0; round < many; ++round) {
        for (Contender& contender : contenders) {
            try {
                if (const Clock::time_point start = Clock::now(); round < contender.rounds) {
                    contender.run();
                    contender.seconds.push_back(to_seconds(Clock::now() - start));
                }
            } catch (const std::runtime_error&) {
                contender.rounds = 0;
            }
        }
    }
    fmt::print("| {} cases, {} workers | ms a case | Times the loop |\n|---|---|---|\n", count, workers);
    for (const Contender& contender : contenders) {
        if (contender.rounds == 0) {
            fmt::print("| {} | unavailable, or failed | |\n", contender.name);
        } else {
            const double seconds = median(contender.seconds);
            fmt::print("| {} | {:.3f} | {:.2f} |\n", contender.name, seconds * 1000 / count,
                       seconds / median(contenders.front().seconds));
        }
    }
}

// The programs die of SIGTERM, so what they used in all bounds the delay from above.
void time_enforcement(const fs::path& folder, int count) {
    std::string suite =
        fmt::format("defaults: {{binary: '{}', expect: {{verdict: time_limit, signal: SIGTERM}}}}\ntests:\n",
                    built("act"));
    for (int index = 0; index < count; ++index) {
        suite += fmt::format("- {{name: wall{0}, args: [sleep, 5000], limits: {{wall: 100ms}}}}\n"
                             "- {{name: cpu{0}, args: [burn, 5000], limits: {{cpu: 100ms}}}}\n",
                             index);
    }
    write(folder / "suite.yaml", suite);
    fmt::print("| From the limit to death by SIGTERM, {} runs | Median, ms | Worst, ms |\n|---|---|---|\n",
               count);
    for (const char* accounting : {"auto", "proc"}) {
        run(harness(folder, {"--accounting", accounting, "-j", "1"}));
        const nlohmann::json tests = results_in(folder).at("tests");
        for (const std::string limit : {"wall", "cpu"}) {
            std::vector<double> delays;
            for (const nlohmann::json& test : tests) {
                if (test.at("name").get<std::string>().starts_with(limit)) {
                    delays.push_back(test.at(limit + "_s").get<double>() * 1000 - 100);
                }
            }
            fmt::print("| {} ({}) | {:.2f} | {:.2f} |\n", limit, modes_in(folder), median(delays),
                       std::ranges::max(delays));
        }
    }
}

// Kinds of run, each with its share of a thousand.
void write_mixture(const fs::path& folder, int count) {
    const std::vector<std::pair<const char*, double>> kinds{
        {"args: [print, 7], expect: {stdout: '7'}", 640},
        {"args: [print, 8], expect: {stdout: '7', verdict: wrong_answer}", 100},
        {"args: [raise, 11], expect: {verdict: runtime_error, signal: SIGSEGV}", 100},
        {"args: [fork, 3, wait, 0]", 50},
        {"args: [detach, 0, sleep, 5000]", 30},
        {"args: [files, 20]", 30},
        {"args: [stdout, 2], limits: {output: 64KiB}, expect: {verdict: output_limit}", 20},
        {"args: [heap, 24], limits: {memory: 8MiB}, expect: {verdict: memory_limit}", 6},
        {"args: [file, 2], limits: {disk: 1MiB}, expect: {verdict: disk_limit}", 6},
        {"args: [fork, 8, sleep, 5000], limits: {processes: 4}, expect: {verdict: process_limit}", 6},
        {"args: [burn, 5000], limits: {cpu: 5ms, wall: 10s}, expect: {verdict: cpu_limit}", 6},
        {"args: [sleep, 5000], limits: {wall: 5ms}, expect: {verdict: wall_limit}", 6}};
    std::vector<double> weights(kinds.size());
    std::ranges::transform(kinds, weights.begin(), [](const auto& kind) { return kind.second; });
    std::discrete_distribution<std::size_t> choose(weights.begin(), weights.end());
    std::mt19937 random(1); // NOLINT(cert-msc*): the same mixture every time
    std::string suite = fmt::format("defaults: {{binary: '{}'}}\ntests:\n", built("act"));
    for (int index = 0; index < count; ++index) {
        suite += fmt::format("- {{name: t{}, {}}}\n", index, kinds[choose(random)].first);
    }
    write(folder / "suite.yaml", suite);
}

std::string resources_of(pid_t harness) {
    std::size_t descriptors = os::list_directory(os::proc_path(harness, "fd")).size();
    std::ptrdiff_t mounts = 0;
    for (const os::Child& keeper : os::children_of(harness)) {
        mounts += std::ranges::count(os::try_read(os::proc_path(keeper.pid, "mountinfo")).value_or(""), '\n');
        for (const os::Child& helper : os::children_of(keeper.pid)) {
            descriptors += os::list_directory(os::proc_path(helper.pid, "fd")).size();
        }
    }
    // The kernel's count includes cgroups that are removed but not yet freed.
    const std::string table = os::try_read("/proc/cgroups").value_or("");
    const std::string row = table.substr(std::min(table.find("\npids\t"), table.size()));
    const std::size_t third = row.find('\t', row.find('\t') + 1);
    return fmt::format("{} | {} | {}", descriptors, mounts,
                       third != std::string::npos ? os::leading_number(row.substr(third)) : 0);
}

void soak(const fs::path& folder, int count, const Words& options) {
    write_mixture(folder, count);
    os::Pipe pipe = os::make_pipe();
    const pid_t pid = os::spawn(harness(folder, options), {-1, pipe.write.get(), STDERR_FILENO}, environ);
    pipe.write.close();
    fmt::print("| Runs so far | ms a run | Descriptors | Mounts | Cgroups |\n|---|---|---|---|---|\n");
    std::ifstream lines(os::path_of(pipe.read.get()));
    const int stride = std::max(count / 10 - 1, 1);
    int done = -1;
    Clock::time_point since;
    for (std::string line; std::getline(lines, line);) {
        if (++done % stride == 0 && done > 0 && done < count) {
            fmt::print("| {} | {:.3f} | {} |\n", done, to_seconds(Clock::now() - since) * 1000 / stride,
                       resources_of(pid));
        }
        since = done % stride == 0 ? Clock::now() : since;
        if (done > 0 && done <= count && line.find("PASS") == std::string::npos) {
            fmt::print("{}\n", line);
        }
    }
    if (os::wait_for(pid) != 0) {
        throw std::runtime_error("some verdicts were wrong");
    }
    fmt::print("\nAll {} verdicts were right ({}).\n", results_in(folder).at("tests").size(),
               modes_in(folder));
}

// The same compiles and spawns, with no sandbox.
void grade_bare(const fs::path& folder, int students, int cases) {
    std::atomic<int> next = 0;
    std::vector<std::jthread> pool(workers);
    for (std::jthread& thread : pool) {
        thread = std::jthread([&] {
            for (int student = next++; student < students; student = next++) {
                const std::string program = folder / fmt::format("bare-{}", student);
                run({"cc", "-O2", "-Wall", "-pthread", "-o", program,
                     folder / fmt::format("class/{}/main.c", student), "-lm"});
                spawn_loop({program}, folder, cases, 1);
                fs::remove(program);
            }
        });
    }
}

void time_class(const fs::path& folder, int students) {
    constexpr int cases = 30;
    write_cases(folder, cases);
    write(folder / "suite.yaml",
          "programs: {p: {submission: main.c}}\ntests: [{name: add, program: p, cases: '*.in'}]\n");
    for (int student = 0; student < students; ++student) {
        fs::create_directories(folder / fmt::format("class/{}", student));
        write(folder / fmt::format("class/{}/main.c", student),
              fmt::format("#include <stdio.h>\nint main(void) {{ long a{0}, b; if (scanf(\"%ld %ld\", &a{0}, "
                          "&b) == 2) printf(\"%ld\\n\", a{0} + b); }}\n",
                          student));
    }
    const Clock::time_point start = Clock::now();
    grade_bare(folder, students, cases);
    const Clock::time_point middle = Clock::now();
    const Bytes peak = run({built("usbox-harness"), "grade", folder / "suite.yaml", folder / "class", "--out",
                            folder / "out", "-j", std::to_string(workers)});
    const double seconds = to_seconds(Clock::now() - middle);
    fmt::print("| C submissions x {} cases | Bare, s | Graded, s | Ratio | Largest process "
               "|\n|---|---|---|---|---|\n| {} | {:.2f} | {:.2f} | {:.2f} | {} |\n",
               cases, students, to_seconds(middle - start), seconds, seconds / to_seconds(middle - start),
               to_string(peak));
}

void dispatch(const Words& arguments) {
    const os::LeasedDirectory folder(fs::temp_directory_path(),
                                     [](const os::Fd& fd) { os::empty_directory(fd); });
    const std::string what = arguments.empty() ? "" : arguments[0];
    const auto count = [&](int otherwise) {
        return arguments.size() > 1 ? std::stoi(arguments[1]) : otherwise;
    };
    if (what == "soak") {
        soak(folder.path(), count(100'000),
             {arguments.begin() + std::min<std::ptrdiff_t>(2, std::ssize(arguments)), arguments.end()});
    } else if (what == "cases") {
        time_cases(folder.path(), count(2000));
    } else if (what == "class") {
        time_class(folder.path(), count(300));
    } else if (what == "latency") {
        time_enforcement(folder.path(), count(21));
    } else {
        throw std::runtime_error(
            "usage: usbox-bench cases|class|latency|soak [COUNT] [options for the harness, with soak]");
    }
}

} // namespace
} // namespace usbox::bench

int main(int argc, char** argv) try {
    usbox::bench::dispatch({argv + 1, argv + argc});
    return 0;
} catch (const std::exception& error) {
    std::ignore = std::fprintf(stderr, "usbox-bench: %s\n", error.what());
    return 1;
}
