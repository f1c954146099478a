#include "harness/os/process.hpp"
#include "tests/bench/benchmarks.hpp"

#include <algorithm>
#include <array>
#include <csignal>

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace usbox::bench {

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

// Each load follows a large run in the same box. It burns CPU time by its own clock, or touches so much
// memory.
void measure_accuracy(const fs::path& folder, int count) {
    std::string suite = fmt::format("defaults: {{binary: '{}'}}\ntests:\n", built("act"));
    for (int index = 0; index < count; ++index) {
        suite += fmt::format("- {{name: large{0}, args: [heap, 400, file, 200]}}\n"
                             "- {{name: mem{0}, args: [heap, 50]}}\n"
                             "- {{name: again{0}, args: [heap, 400, file, 200]}}\n"
                             "- {{name: cpu{0}, args: [burn, 200]}}\n",
                             index);
    }
    write(folder / "suite.yaml", suite);
    fmt::print(
        "| The worst of {} runs | 200 ms of CPU time, off by | 50 MiB of heap, off by |\n|---|---|---|\n",
        count);
    for (const char* accounting : {"auto", "proc"}) {
        run(harness(folder, {"--accounting", accounting, "-j", "1"}));
        const nlohmann::json tests = results_in(folder).at("tests");
        const auto worst = [&](const char* name, const char* field, double truth) {
            double error = 0;
            for (const nlohmann::json& test : tests) {
                const bool counts = test.at("name").get<std::string>().starts_with(name);
                error = counts ? std::max(error, std::abs(test.at(field).get<double>() - truth)) : error;
            }
            return error;
        };
        constexpr double mib = 1 << 20;
        fmt::print("| {} | {:.2f}% | {:.2f} MiB |\n", modes_in(folder),
                   100 * worst("cpu", "cpu_s", 0.2) / 0.2, worst("mem", "memory_bytes", 50 * mib) / mib);
    }
}

void run_under_load(const fs::path& folder, int count) {
    std::string suite = fmt::format(
        "defaults: {{binary: '{}', args: [burn, 150], limits: {{wall: 250ms, cpu: 250ms}}}}\ntests:\n",
        built("act"));
    for (int index = 0; index < count; ++index) {
        suite += fmt::format("- name: t{}\n", index);
    }
    write(folder / "suite.yaml", suite);
    std::array<pid_t, 2> hogs{};
    std::ranges::generate(hogs, [&] {
        return os::spawn(Words{built("act"), "burn", std::to_string(150 * count)}, {-1, -1, -1}, environ);
    });
    os::wait_for(os::spawn(harness(folder, {"-j", "8"}), {-1, -1, STDERR_FILENO}, environ));
    for (const pid_t hog : hogs) {
        ::kill(hog, SIGKILL);
        os::wait_for(hog);
    }
    const nlohmann::json tests = results_in(folder).at("tests");
    const auto those = [&](auto chosen) { return std::ranges::count_if(tests, chosen); };
    fmt::print("| Tests at 60% of their limit | Passed | Over the limit by the clock | Run twice "
               "|\n|---|---|---|---|\n"
               "| {} | {} | {} | {} |\n",
               count, those([](const auto& test) { return test.at("status") == "passed"; }),
               those([](const auto& test) { return test.at("wall_s") > 0.25; }),
               those([](const auto& test) { return test.contains("first_try"); }));
}

} // namespace usbox::bench
