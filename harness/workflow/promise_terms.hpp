#pragma once

// Checks each term of one promise.

#include "harness/model/result.hpp"
#include "harness/package/package.hpp"
#include "harness/score/score.hpp"

#include <string>
#include <vector>

namespace usbox {

// What one example submission did.
struct ExampleRun {
    Duration time_limit{};
    Evidence as_run;   // With room beyond the limit.
    Evidence at_limit; // The same cases, held to the limit.
    Score score;       // At the limit.
    bool has_full_score = false;
};

struct CheckedPromise {
    std::vector<PromiseTerm> terms;
    std::vector<std::string> notes; // What is amiss, yet breaks no term.
};

CheckedPromise check_promise(const Package& package, const Promise& promise, const ExampleRun& run);

} // namespace usbox
