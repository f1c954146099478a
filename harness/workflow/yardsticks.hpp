#pragma once

// Measures the reference for the tests whose limits are multiples of what it takes.
//
// Each measurement is kept among the stored results, under the name of this kind of processor. So it is
// taken again only if the reference, its toolchain, the test or the machine has changed.

#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// The suite, with a yardstick for each such test that the reference passes. Nothing if it has no such test,
// or the host has no sandbox. Its calls and generated tests must be settled.
std::optional<Suite> with_yardsticks(const Suite& suite, SuiteRunner& runner);

// What a result says of the reference, with its language's stretching of the limits taken out, as each
// submission's own language stretches them again. `unstretched` is the sum of its steps' wall limits.
Usage yardstick_of(const TestEvidence& result, Duration unstretched);
// Of each figure by itself. There must be at least one.
Usage median_of(std::span<const Usage> measurements);

// Names those of the tests at `places` that have relative limits, but that the reference did not pass when it
// was measured. They keep the default limits.
std::optional<std::string> tests_without_yardstick(const Suite& suite, const std::set<std::size_t>& places);

// Of the tests that gave a verdict. One that is meant to run out of time has nothing to be measured.
std::set<std::size_t> places_judged(const auto& results) {
    std::set<std::size_t> places;
    for (const TestEvidence& result : results) {
        const bool is_meant_to_time_out =
            result.status == Status::passed && result.waiver == Waiver::none && is_time_limit(result.verdict);
        if (result.verdict && !is_meant_to_time_out) {
            places.insert(result.test);
        }
    }
    return places;
}

} // namespace usbox
