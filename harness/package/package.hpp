#pragma once

// A Kattis problem package, legacy or 2025-09, as a Suite with the promises of its example submissions.

#include "harness/suite/suite.hpp"

namespace usbox {

// A package knows only these four verdicts.
enum class PackageVerdict : std::uint8_t { accepted, wrong_answer, time_limit, run_time_error };
constexpr auto names_of(PackageVerdict /*tag*/) {
    return name_list("AC", "WA", "TLE", "RTE");
}
using PackageVerdicts = std::set<PackageVerdict>;
inline const PackageVerdicts any_package_verdict{PackageVerdict::accepted, PackageVerdict::wrong_answer,
                                                 PackageVerdict::time_limit, PackageVerdict::run_time_error};

// What must hold of some of a submission's cases.
struct Promise {
    std::vector<std::string> cases; // Globs. Empty for all.
    PackageVerdicts permitted = any_package_verdict;
    PackageVerdicts required = any_package_verdict;
    std::optional<std::pair<double, double>> score;
    bool partial = false; // It passes, with less than the full score.
    std::string message;
    bool bounds_below = false; // The time limit.
    bool bounds_above = false;

    [[nodiscard]] bool covers(const std::string& test) const;
};

struct Example {
    Submission submission; // Its id is its path beneath submissions/.
    std::string language;
    std::vector<Promise> promises;
};

struct Timing {
    std::optional<Duration> limit;
    double below = 5; // The limit is at least this many times the slowest run that must pass.
    double above = 2; // A run that must fail takes this many times the limit.
    Duration resolution = std::chrono::seconds(1);
};

struct Package {
    Suite suite; // Its first program is the submission.
    bool is_legacy = true;
    bool is_scoring = false;
    Timing timing;
    std::vector<Example> examples;
    std::vector<std::string> notes; // What was ignored.
};

// Throws InputError, also for a feature that is not supported.
Package load_package(const std::filesystem::path& folder);
// A package's suite, with that limit on the CPU time of each case.
Suite with_time_limit(Suite suite, Duration limit);

} // namespace usbox
