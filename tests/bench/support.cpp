#include "tests/bench/support.hpp"

#include "harness/os/file.hpp"
#include "harness/os/process.hpp"

#include <algorithm>
#include <fstream>

#include <nlohmann/json.hpp>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

namespace usbox::bench {

std::string built(const char* name) {
    return fs::read_symlink("/proc/self/exe").replace_filename(name);
}

void write(const fs::path& path, std::string_view text) {
    std::ofstream(path) << text;
}

Bytes run(const Words& command) {
    int status = 0;
    rusage usage{};
    if (::wait4(os::spawn(command, {-1, -1, -1}, environ), &status, 0, &usage) == -1 || status != 0) {
        throw std::runtime_error(command.front() + " failed");
    }
    return kibibytes(static_cast<std::uint64_t>(usage.ru_maxrss));
}

Words harness(const fs::path& folder, const Words& options) {
    Words command{built("usbox-harness"), folder / "suite.yaml", "--out", folder / "out", "-j",
                  std::to_string(workers)};
    command.insert(command.end(), options.begin(), options.end());
    return command;
}

nlohmann::json results_in(const fs::path& folder) {
    return nlohmann::json::parse(os::Contents::of(folder / "out/results.json").bytes());
}

void check_all_passed(const fs::path& folder, int count) {
    const nlohmann::json tests = results_in(folder).at("tests");
    const auto has_passed = [](const nlohmann::json& test) { return test.at("status") == "passed"; };
    if (std::ssize(tests) != count || !std::ranges::all_of(tests, has_passed)) {
        throw std::runtime_error("a test that should pass did not");
    }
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

void write_cases(const fs::path& folder, int count) {
    std::ofstream ctest(folder / "CTestTestfile.cmake");
    for (int index = 0; index < count; ++index) {
        write(folder / fmt::format("{}.in", index), fmt::format("{} {}\n", index, 7 * index));
        write(folder / fmt::format("{}.ans", index), fmt::format("{}\n", 8 * index));
        ctest << fmt::format("add_test(t{0} /bin/sh -c \"exec '{1}' <{0}.in\")\n"
                             "set_tests_properties(t{0} PROPERTIES PASS_REGULAR_EXPRESSION \"^{2}\n\")\n",
                             index, built("add"), 8 * index);
    }
    write(folder / "suite.yaml",
          fmt::format("tests: [{{name: add, binary: '{}', cases: '*.in'}}]\n", built("add")));
}

Words grader(const fs::path& folder, const Words& options) {
    Words command = harness(folder, options);
    command.insert(command.begin() + 2, folder / "class");
    command.insert(command.begin() + 1, "grade");
    return command;
}

double seconds_for(const std::function<void()>& work) {
    const Clock::time_point start = Clock::now();
    work();
    return to_seconds(Clock::now() - start);
}

std::pair<double, double> race(int rounds, const std::function<void()>& one,
                               const std::function<void()>& other) {
    std::vector<double> ones;
    std::vector<double> others;
    for (int round = 0; round < rounds; ++round) {
        ones.push_back(seconds_for(one));
        others.push_back(seconds_for(other));
    }
    return {median(ones), median(others)};
}

} // namespace usbox::bench
