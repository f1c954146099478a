#pragma once

#include "harness/suite/generator.hpp"
#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// Why nothing can be expected of one of an entry's calls.
struct FaultyCall {
    std::size_t place = 0;
    std::string message;
};

// Gives each of the entry's calls, which are the generator's inputs, what it does on the reference. Otherwise
// it names one call that is at fault.
std::optional<FaultyCall> settle_generated_calls(const Suite& suite, Entry& entry, const Generator& generator,
                                                 SuiteRunner& runner, const RunOptions& options);

} // namespace usbox
