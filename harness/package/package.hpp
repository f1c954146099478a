#pragma once

// A Kattis problem package, legacy or 2025-09, as a Suite with the promises of its example submissions.

#include "harness/suite/suite.hpp"

namespace usbox {

// A package knows only these four verdicts. Of two, the later is the worse.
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
    // In a legacy package, the promise is also kept if the whole submission gets this verdict.
    std::optional<PackageVerdict> legacy_verdict;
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

// A legacy package's groups as its graders see them, whether or not the problem is scored.
struct LegacyGroups {
    Rubric tree;
    std::set<std::string> take_first_error; // By name. The others take the worst.
};

struct Package {
    Suite suite; // Its first program is the submission.
    bool is_legacy = true;
    bool is_scoring = false;
    bool has_custom_scores = false; // A legacy package says that its validator gives scores.
    LegacyGroups legacy_groups;
    Timing timing;
    std::vector<Example> examples;
    std::vector<std::string> notes; // What was ignored.
};

// Throws InputError, also for a feature that is not supported.
Package load_package(const std::filesystem::path& folder);
// The limit on the clock that goes with a limit on CPU time. It is only for programs that sleep or deadlock.
Duration wall_limit_for(Duration limit);
// A package's suite, with that limit on the CPU time of each case.
Suite with_time_limit(Suite suite, Duration limit);

} // namespace usbox
