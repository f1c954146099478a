#pragma once

// The order in which work is started. It has no bearing on any report's order.
//
//   - Submissions whose slow tests took longest go first, and the rest stay in their order.
//   - A submission's twins follow it at once, so that what they share is not held for long.
//   - Within a submission, the tests that were slow for it, or else for the reference, go first.

#include "harness/store/slow_tests.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct Appointment {
    std::size_t submission = 0;
    std::optional<std::size_t> twin;     // The earlier submission whose results it is to share.
    std::vector<std::size_t> slow_tests; // The slowest first.
};

// `twins` is as `find_twins` gives it.
std::vector<Appointment> make_agenda(const Suite& suite, std::span<const Submission> submissions,
                                     std::span<const std::optional<std::size_t>> twins,
                                     const SlowTests& slow);

// Records how long a test took, or forgets it if that was not long.
void note_time(SlowTests& slow, const std::string& submission, const std::string& test, Duration wall);

} // namespace usbox
