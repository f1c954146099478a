#pragma once

#include "harness/runner/session.hpp"
#include "harness/workflow/pipeline.hpp"

namespace usbox {

// The folder that the pipeline is to open for one of the request's `suite_count` suites.
std::filesystem::path output_folder_for(const SuiteRequest& request, const Suite& suite,
                                        std::size_t suite_count);

// Runs one suite as a request asks, and tells the output folder and the observer as it goes.
class SuiteRunner {
public:
    SuiteRunner(const SuiteRequest& request, const Suite& suite, const Context& context,
                const PathSet& secrets);

    // Holds the caches. It is the output folder, or for a replay that of the run which it repeats.
    [[nodiscard]] const std::filesystem::path& cache_folder() const { return cache_folder_; }
    // Empty if the host has no sandbox.
    [[nodiscard]] const std::optional<Modes>& modes() const { return heading_.modes; }
    // Those that follow from the request, for a workflow to start from.
    [[nodiscard]] const RunOptions& options() const { return options_; }
    // That of the output folder, or for a replay that of the run which it repeats.
    ResultStore& lasting_store() { return repeated_store_ ? *repeated_store_ : context_.folder.store(); }
    // Whether the sandbox has the tools that a language needs.
    bool can_build(const Language& language) { return session_ && session_->can_build(language); }

    // `suite` is the runner's own, or one made from it. Without a sandbox every test is a harness error.
    std::vector<Evidence> run(const Suite& suite, std::span<const Submission> submissions,
                              const RunOptions& options, const EventSink& listener = {});
    // The same with no events, for runs that only prepare or confirm another.
    std::vector<Evidence> run_quietly(const Suite& suite, std::span<const Submission> submissions,
                                      const RunOptions& options);

    // Runs the reference of another suite, with no events. The host must have a sandbox.
    Evidence run_apart(const Suite& suite, const RunOptions& options) {
        return session_.value().run_apart(suite, options);
    }

    // Of all the time since the runner was made. `calibrated` is the suite that was run, if not the runner's
    // own.
    [[nodiscard]] RunRecord record(Report::Kind kind, std::vector<Evidence> evidence,
                                   const Suite* calibrated = nullptr) const;

private:
    std::vector<Evidence> run_in_session(const Suite& suite, std::span<const Submission> submissions,
                                         const RunOptions& options, const EventSink& events);

    const Suite& suite_;
    const Context& context_;
    std::filesystem::path cache_folder_;
    RunOptions options_;
    std::optional<ResultStore> repeated_store_;
    std::optional<Session> session_;
    Report heading_;
    Clock::time_point started_;
};

} // namespace usbox
