#pragma once

// What the commands that run suites have in common.

#include "harness/cli/commands.hpp"
#include "harness/cli/output_folder.hpp"
#include "harness/runner/session.hpp"

namespace usbox {

// The output folder of one of `count` suites.
std::filesystem::path folder_for(const SuiteOptions& options, const Suite& suite, std::size_t count);

// Those that follow from the options alone.
RunOptions run_options(const SuiteOptions& options);
// Points them at one suite's output folder.
void use_folder(RunOptions& run, const SuiteOptions& options, OutputFolder& folder);
// Leaves the tests that --filter or --replay choose.
void select_tests(Suite& suite, const SuiteOptions& options);

// `words` are the command's own, such as "grade", the suite and the download.
std::string replay_prefix(const SuiteOptions& options, const std::vector<std::string>& words);

// Of all that the shards of a run must have in common. `suite` has all the selected tests.
std::string fingerprint_of(const SuiteOptions& options, const Suite& suite,
                           std::span<const Submission> submissions, const Terms& terms);

ExitCode exit_code_of(const Report& report);

// The file of --junit, if there is one.
class CombinedJunit {
public:
    // Throws if it cannot be written.
    explicit CombinedJunit(std::optional<std::string> path);

    void add(Report report);
    void write() const;

private:
    std::optional<std::string> path_;
    std::vector<Report> reports_;
};

// Throws UsageError for a --set that no suite has a use for.
void check_variables(const SuiteOptions& options, std::span<const Suite> suites);

// The host's sandboxes, or else why it has none, which is then printed.
struct Sandboxes {
    explicit Sandboxes(const ModeChoice& choice);

    // Every test as a harness error, so that reports are written even so.
    [[nodiscard]] Sheet refuse(const Suite& suite, const Submission& submission) const;

    std::optional<Host> host;
    std::string refusal;
};

} // namespace usbox
