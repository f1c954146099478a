#pragma once

#include "harness/package/package.hpp"
#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// The limit that follows from the slowest run that must pass.
Duration derive_time_limit(const Package& package, Duration slowest);

// Runs a package's example submissions, each at most once.
class Verifier {
public:
    enum class Events : std::uint8_t { shown, quiet };
    // For the examples that the limit is to be derived from.
    static constexpr Duration generous_limit = std::chrono::seconds(60);

    // `suite` is the package's, or a selection from it.
    Verifier(const Package& package, const Suite& suite, SuiteRunner& runner, Events events);

    // Runs the examples that must be fast enough, unless the package states its limit. Nothing if none of
    // them could be run to its end.
    std::optional<Duration> find_time_limit();
    // Whether any example that is promised to pass every case does so. Needs the time limit.
    bool is_solved();
    // Runs the rest too, with room beyond the limit. An example that could not be run has no tests, and a
    // note that says why.
    std::vector<Evidence> run_all();

private:
    // Runs those of the chosen examples that have no evidence yet.
    void run(const std::function<bool(const Example&)>& is_chosen, Duration limit);

    const Package& package_;
    const Suite& suite_;
    SuiteRunner& runner_;
    Events events_;
    std::optional<Duration> limit_;
    std::vector<std::optional<Evidence>> evidence_; // For each example.
};

} // namespace usbox
