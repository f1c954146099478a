#pragma once

#include "harness/model/placement.hpp"
#include "harness/model/units.hpp"

#include <string>
#include <vector>

namespace usbox {

// What came of running a build's command, whether here, in a warm compiler or on an earlier day.
struct BuildOutcome {
    std::vector<Placement> files; // What a build that succeeded left in its working folder.
    std::string log;              // Both ends of what it printed, fit for a report.
    std::string failure;          // Why it failed, in the harness's words. Empty if it did not.
    std::string printed;          // The whole output of a build that failed with an exit code or a signal.

    // The cache keeps none of these.
    Duration wall{};
    bool is_repeatable = false; // The same build would end the same way, so the cache may keep it.

    [[nodiscard]] bool has_failed() const { return !failure.empty(); }
};

} // namespace usbox
