#include "tests/bench/benchmarks.hpp"

#include <fstream>
#include <random>

namespace usbox::bench {
namespace {

// Each file is made from the same random numbers.
void write_lines(const fs::path& path, int count, const std::function<std::string(std::mt19937&)>& line) {
    std::mt19937 random(1); // NOLINT(cert-msc*)
    std::ofstream file(path);
    for (int index = 0; index < count; ++index) {
        file << line(random);
    }
}

} // namespace

void time_comparison(const fs::path& folder, int rounds) {
    using Random = std::mt19937;
    const auto integer = [](Random& random) { return 100'000'000 + random() % 900'000'000; };
    const auto real = [&](Random& random) { return static_cast<double>(integer(random)) / 7919; };
    write_lines(folder / "integers", 5'000'000,
                [&](Random& random) { return fmt::format("{}\n", integer(random)); });
    write_lines(folder / "spaced", 5'000'000,
                [&](Random& random) { return fmt::format("{} ", integer(random)); });
    write_lines(folder / "padded", 5'000'000,
                [&](Random& random) { return fmt::format("{} \r\n", integer(random)); });
    write_lines(folder / "floats", 3'000'000,
                [&](Random& random) { return fmt::format("{:.9f}\n", real(random)); });
    write_lines(folder / "rounded", 3'000'000,
                [&](Random& random) { return fmt::format("{:.7f}\n", real(random)); });

    fmt::print("| Output, answer | s | Times `cat \\| cmp` | Peak, with mapped files |\n|---|---|---|---|\n");
    for (const auto& [output, answer, compare] : {std::tuple("integers", "integers", "tokens"),
                                                  {"spaced", "integers", "tokens"},
                                                  {"padded", "integers", "tokens"},
                                                  {"rounded", "floats", "{mode: tokens, tolerance: 1e-6}"}}) {
        write(folder / "suite.yaml",
              fmt::format("tests: [{{name: t, run: cat, raw: true, stdin: {{file: {}}}, compare: {}, limits: "
                          "{{output: 256MiB}}, expect: {{stdout: {{file: {}}}}}}}]\n",
                          output, compare, answer));
        std::vector<double> bare;
        std::vector<double> ours;
        Bytes peak;
        for (int round = 0; round < rounds; ++round) {
            bare.push_back(
                seconds_for([&] { run({"sh", "-c", R"(cat "$0" | cmp - "$0")", folder / "integers"}); }));
            ours.push_back(seconds_for([&] { peak = run(harness(folder)); }));
        }
        fmt::print("| {}, {} | {:.3f} | {:.1f} | {} |\n", output, answer, median(ours),
                   median(ours) / median(bare), to_string(peak));
    }
}

} // namespace usbox::bench
