#pragma once

// Limits that are multiples of what the reference took in the same test. The rules:
// - A limit is its factor times the reference's figure, rounded up to two significant digits.
// - It is never less than a floor that noise cannot reach: a quarter more than that figure, plus a margin.
//   The margins are 200 ms of CPU time, 1 s on the clock and 128 MiB.
// - Where only the CPU time is relative, the clock allows three times that and 1 s, or else the same multiple
//   of the reference's time on the clock, whichever is more.

#include "harness/model/outcome.hpp"

namespace usbox {

struct RelativeLimits {
    std::optional<double> wall;
    std::optional<double> cpu;
    std::optional<double> memory;
    bool wall_follows_cpu = false;

    [[nodiscard]] bool any() const { return wall || cpu || memory; }
};

// `limits`, with those that are relative worked out.
Limits resolve(Limits limits, const RelativeLimits& relative, const Usage& reference);

} // namespace usbox
