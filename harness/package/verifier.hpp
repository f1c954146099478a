#pragma once

#include "harness/package/package.hpp"
#include "harness/runner/session.hpp"

namespace usbox {

// Runs a package's example submissions. `session` is on the package's suite, whose limits this changes.
class Verifier {
public:
    Verifier(Package& package, Session& session);

    // Runs the examples that must be fast enough, unless the package states its limit. Leaves the suite with
    // that limit, or returns nothing if none of them could be run to its end.
    std::optional<Duration> settle_time_limit(const EventSink& events);
    // Whether any example that is promised to pass every case does so. Needs the time limit.
    bool is_solved();
    // Runs the rest too. A sheet for each example, in which a result fails only if it breaks a promise.
    std::vector<Sheet> verify(const EventSink& events);

private:
    void run(const std::function<bool(const Example&)>& chosen, Duration limit, const EventSink& events);

    Package& package_;
    Session& session_;
    std::vector<Sheet> sheets_;
};

} // namespace usbox
