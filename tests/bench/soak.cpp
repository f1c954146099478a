#include "harness/os/directory.hpp"
#include "harness/os/file.hpp"
#include "harness/os/process.hpp"
#include "harness/os/process_tree.hpp"
#include "tests/bench/benchmarks.hpp"

#include <algorithm>
#include <fstream>
#include <random>

#include <nlohmann/json.hpp>
#include <unistd.h>

namespace usbox::bench {
namespace {

// Has the same program run in a process that was forked from a template of Python, where there are any.
std::string write_relay(const fs::path& folder) {
    // Under landlock, root's programs come to a mount by its real path, as other users.
    fs::permissions(folder, fs::perms::others_exec, fs::perm_options::add);
    fs::create_directory(folder / "relay");
    write(folder / "relay/relay.py", "import os, signal, sys\n"
                                     "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)\n"
                                     "os.execv(sys.argv[1], sys.argv[1:])\n");
    fs::copy_file(built("act"), folder / "relay/act");
    return fmt::format(
        "run: [python3, '{0}/relay.py', '{0}/act'], mounts: [relay], env: {{PYTHONHASHSEED: '0'}}",
        (folder / "relay").native());
}

// Kinds of run, each with its share of a thousand. The last fifth go through Python.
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
        {"args: [sleep, 5000], limits: {wall: 5ms}, expect: {verdict: wall_limit}", 6},
        // Limits so low as those have Python start cold.
        {"args: [heap, 96], limits: {memory: 48MiB}, expect: {verdict: memory_limit}", 0.5},
        {"args: [burn, 5000], limits: {cpu: 80ms, wall: 10s}, expect: {verdict: cpu_limit}", 0.5},
        {"args: [sleep, 5000], limits: {wall: 80ms}, expect: {verdict: wall_limit}", 0.5}};
    std::vector<double> weights(kinds.size());
    std::ranges::transform(kinds, weights.begin(), [](const auto& kind) { return kind.second; });
    std::discrete_distribution<std::size_t> choose(weights.begin(), weights.end());
    std::mt19937 random(1); // NOLINT(cert-msc*): the same mixture every time
    std::string suite =
        fmt::format("x-direct: &direct {{binary: '{}'}}\nx-relayed: &relayed {{{}}}\ntests:\n", built("act"),
                    write_relay(folder));
    const bool has_python = fs::exists("/usr/bin/python3");
    for (int index = 0; index < count; ++index) {
        const char* launch = has_python && index >= count - count / 5 ? "relayed" : "direct";
        suite += fmt::format("- {{name: t{}, <<: *{}, {}}}\n", index, launch, kinds[choose(random)].first);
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

} // namespace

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
        ++done;
        if (done % stride == 0 && done > 0 && done < count) {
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

} // namespace usbox::bench
