#pragma once

// The suites whose runs make one generated test's inputs and answers. Their tests' names say which stage they
// are for, so that each has a place of its own in the store.

#include "harness/suite/generator.hpp"

namespace usbox {

// One test for each draw, which keeps what the generator prints.
Suite suite_for_drawing(const Suite& suite, const Entry& entry, std::span<const Draw> draws);
// The same again, which must print what `first` holds.
Suite suite_for_drawing_again(const Suite& suite, const Entry& entry, std::span<const Draw> draws,
                              const Evidence& first);

// One test for each of the generator's inputs, which keeps what the reference prints. Calls are settled from
// it as any suite's are.
Suite suite_for_answering(const Suite& suite, const Entry& entry, const Generator& generator);
// One test for each of them, as a submission takes it.
Suite suite_for_checking(const Suite& suite, const Entry& entry, const Generator& generator);

} // namespace usbox
