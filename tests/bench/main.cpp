#include "harness/os/directory.hpp"
#include "harness/os/lease.hpp"
#include "tests/bench/benchmarks.hpp"

#include <algorithm>
#include <array>

namespace usbox::bench {
namespace {

struct Benchmark {
    std::string_view name;
    void (*run)(const fs::path&, int);
    int count;
};

constexpr std::array<Benchmark, 24> benchmarks{{
    {"cases", time_cases, 2000},        {"kinds", time_kinds, 2000},
    {"growth", time_growth, 100'000},   {"start", time_start, 201},
    {"scope", time_scope, 21},          {"python", time_python_class, 100},
    {"calls", time_calls_class, 100},   {"pytest", time_pytest_class, 100},
    {"numpy", time_numpy_class, 100},   {"java", time_java_class, 50},
    {"c", time_c_class, 100},           {"sleepers", time_sleepers, 30},
    {"class", time_class, 300},         {"cpp", time_cpp_class, 100},
    {"generated", time_generated, 100}, {"stragglers", time_stragglers, 300},
    {"intake", time_intake, 1000},      {"merge", time_merge, 20'000},
    {"reports", time_reports, 1000},    {"compare", time_comparison, 9},
    {"latency", time_enforcement, 21},  {"accuracy", measure_accuracy, 9},
    {"load", run_under_load, 200},      {"repeat", grade_repeatedly, 20},
}};

void dispatch(const Words& arguments) {
    const os::LeasedDirectory folder(fs::temp_directory_path(),
                                     [](const os::Fd& fd) { os::empty_directory(fd); });
    const std::string what = arguments.empty() ? "" : arguments[0];
    const auto count = [&](int otherwise) {
        return arguments.size() > 1 ? std::stoi(arguments[1]) : otherwise;
    };
    if (const auto* known = std::ranges::find(benchmarks, what, &Benchmark::name);
        known != benchmarks.end()) {
        known->run(folder.path(), count(known->count));
    } else if (what == "soak") {
        soak(folder.path(), count(100'000),
             {arguments.begin() + std::min<std::ptrdiff_t>(2, std::ssize(arguments)), arguments.end()});
    } else {
        std::string names;
        std::ranges::for_each(benchmarks, [&](const Benchmark& one) { names.append(one.name).append("|"); });
        throw std::runtime_error("usage: usbox-bench " + names +
                                 "soak [COUNT] [options for the harness, with soak]");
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
