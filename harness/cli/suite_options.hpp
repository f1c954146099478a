#pragma once

// What the commands that run suites have in common.

#include "harness/cli/commands.hpp"
#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

inline constexpr const char* default_out = "usbox-out";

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
