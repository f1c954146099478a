#pragma once

// A low grade has to be earned: it waits for staff if something about the submission's files could be its
// cause.

#include "harness/model/result.hpp"

namespace usbox {

enum class Standing : std::uint8_t {
    nothing, // A build failed, or no run of it earned anything.
    part,
    full,
};

Standing standing_of(const Sheet& sheet);
// Makes each doubt that applies hold the grade, and drops the others.
Findings settle_doubts(const Findings& findings, Standing standing);

} // namespace usbox
