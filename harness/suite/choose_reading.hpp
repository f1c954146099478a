#pragma once

// Chooses among the readings of a submission by whether they build and start, and never by a score.

#include <cstddef>
#include <cstdint>
#include <functional>

namespace usbox {

enum class ReadingTrial : std::uint8_t {
    starts,
    fails,    // To build, or to start.
    unusable, // Its files make no one program, so nothing was built.
    unjudged, // The fault was the harness's or the host's.
};

// The first of `count` readings that starts. Failing that, the first that fails, so that students see the
// errors of their own work. Tries each at most once, in order, and none after one that is unjudged.
std::size_t choose_reading(std::size_t count, const std::function<ReadingTrial(std::size_t)>& try_reading);

} // namespace usbox
