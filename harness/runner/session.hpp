#pragma once

#include "harness/build/builder.hpp"
#include "harness/judge/fixed_files.hpp"
#include "harness/judge/sandbox_executor.hpp"
#include "harness/model/event.hpp"
#include "harness/runner/pool.hpp"
#include "harness/runner/run_options.hpp"
#include "harness/store/slow_tests.hpp"
#include "harness/suite/suite.hpp"

#include <atomic>

namespace usbox {

// Runs a suite on submissions. It keeps its boxes, and the builds of the suite's own programs, between calls.
class Session {
public:
    // No mount shows any of `secrets`.
    Session(const Suite& suite, Host& host, const PathSet& secrets, std::filesystem::path cache_folder,
            std::stop_token interrupt);

    // Builds and tests on worker threads, and tells `events` as it goes. `suite` is the session's own, or one
    // made from it with the same programs, such as a selection or a calibrated one.
    std::vector<Evidence> run(const Suite& suite, std::span<const Submission> submissions,
                              const RunOptions& options, const EventSink& events);
    // Runs the reference of a suite with other programs, in a session and in boxes of its own.
    [[nodiscard]] Evidence run_apart(const Suite& suite, const RunOptions& options) const;
    // Whether the sandbox has the tools that a language needs.
    bool can_build(const Language& language);

    [[nodiscard]] const FixedFiles& fixed_files() const { return resources_.fixed; }

    // False if none of its runs or builds can have started warm.
    [[nodiscard]] bool has_used_warm_starts() const { return resources_.has_used_warm_starts; }

    // What outlasts a call of `run`.
    struct Resources {
        FixedFiles fixed;
        Suite suite; // Only its programs, with their fixed files, and its languages. Every build is made from
                     // it.
        Host& host;
        std::stop_token interrupt;
        Stages stages;
        Builder builder;
        std::vector<std::unique_ptr<Build>>
            own_builds;                          // Of the programs that take nothing from a submission.
        std::vector<Program> sanitized_programs; // Those of `suite`, as a diagnosis builds them.
        SlowTests slow_tests;
        std::atomic<bool> has_used_warm_starts = false;
        // Builds and tests have different limits and mounts, and boxes for each spare furnishing one anew.
        Pool<Worker> builders{[this] { return std::make_unique<Worker>(host, interrupt); }};
        Pool<SandboxExecutor> executors{
            [this] { return std::make_unique<SandboxExecutor>(host, interrupt); }};
    };

private:
    PathSet secrets_;
    std::filesystem::path cache_folder_;
    Resources resources_;
};

} // namespace usbox
