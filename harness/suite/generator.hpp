#pragma once

// A test whose inputs one of the suite's programs prints. docs/generated.md has the whole design.

#include "harness/suite/suite.hpp"

namespace usbox {

inline constexpr std::uint32_t most_draws = 10'000;
inline constexpr std::uint32_t largest_size = 100;
// Of a seed. It fits the int of any language.
inline constexpr std::uint32_t largest_seed = 0x7fff'ffff;

enum class Gives : std::uint8_t { input, call };
constexpr auto names_of(Gives /*tag*/) {
    return name_list("stdin", "call");
}

struct GeneratedInput {
    Draw draw;
    std::shared_ptr<const CaseTexts> texts; // A call's has no answer, since Entry::calls has that.
};

struct Generator {
    std::size_t program = 0;
    std::uint32_t count = 100;
    std::uint32_t seed = 1;
    Gives gives = Gives::input;
    bool has_model = false;    // The reference has a program to run in the submission's place.
    bool takes_stdout = false; // What that prints is the answer.

    // One of these two is settled before any test runs.
    std::vector<GeneratedInput> inputs; // Smallest first. Entry::calls is in the same order.
    std::optional<TestEvidence> fault;  // Why there are none. It is the test's result.
    bool is_hosts_fault = false;        // Or may be: some run could not be judged.

    bool is_survey = false; // The test goes on after a failure, to find every input that fails.
};

// Their sizes grow evenly from 1 to the largest. Their seeds are scattered, because many random number
// generators start alike from seeds that are close.
std::vector<Draw> draws_of(std::uint32_t seed, std::uint32_t count);

// By their lengths, and then by their sizes and seeds. Of those with the same text, the first stays.
std::vector<GeneratedInput> smallest_first(std::vector<GeneratedInput> inputs);

// The last line is the call, and the others are its setup. Nothing if `text` is blank or holds a NUL byte.
std::optional<Call> call_printed_as(std::string_view text);

// The ordinary test that runs one of a generated test's inputs.
Test with_input(const Generator& generator, Test test, std::size_t place);

// Whether the entry is a generated one that is worth no points, and that no other needs.
bool is_advisory(const Suite& suite, std::size_t entry);

} // namespace usbox
