#pragma once

// Whether a run ended as it should, whatever it printed. The first of these that holds decides:
// 1. It broke a limit.
// 2. A sanitizer reported on it.
// 3. Its runtime said that its heap was full.
// 4. Its exit code or signal is not the expected one.

#include "harness/judge/step_verdict.hpp"
#include "harness/suite/suite.hpp"

#include <functional>

namespace usbox {

// How much of a sanitizer's report is kept, and of each stream is searched for a runtime's last words.
inline constexpr std::size_t last_words_size = std::size_t{16} << 10;

bool matches(const Ending& ending, const Exit& exit);
// "exit code 3", "exit code 1 or 2", "a nonzero exit code", "SIGSEGV"
std::string to_string(const Ending& ending);

// Whether the output decides between a pass and a failure. If not, the test is about how the program ends.
bool compares_output(const Expectation& expect);

struct EndedRun {
    const Outcome& outcome;
    const Limits& limits;
    std::vector<const Language*> languages;
    std::optional<std::string> sanitizer_report;
    std::function<std::string()> last_words; // Both ends of its stdout and stderr.
    bool writes_a_report = false; // A test framework exits with a failure if any of its cases fails.
};

// Nothing if it ended as it should.
std::optional<StepVerdict> judge_ending(const Expectation& expect, const EndedRun& run);

} // namespace usbox
