#include "tests/bench/baseline.hpp"
#include "tests/bench/benchmarks.hpp"

namespace usbox::bench {
namespace {

struct Contender {
    std::string name;
    std::function<void()> run;
    int rounds;
    std::vector<double> seconds;
};

} // namespace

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

} // namespace usbox::bench
