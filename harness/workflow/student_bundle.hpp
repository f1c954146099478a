#pragma once

// A zip for students: the open tests, this harness, and a script that runs them.

#include "harness/workflow/observer.hpp"

#include <filesystem>
#include <stop_token>

namespace usbox {

struct BundleRequest {
    std::string suite;
    std::vector<std::string> shared; // Files that staff vouch are no secret.
    std::filesystem::path zip;
};

// All of it is visible text.
struct BundleSummary {
    std::size_t tests = 0;
    std::vector<std::string> files;    // That it holds beside the tests' inputs and answers.
    std::vector<std::string> left_out; // Why, for each open entry that it lacks.
    std::string caveat;                // A line on how its feedback differs from that of grading, or nothing.
};

// Runs the reference first, if the tests have anything to learn from it. Throws InputError, UsageError and
// FaultySuite.
BundleSummary write_student_bundle(const BundleRequest& request, Observer& observer,
                                   const std::stop_token& interrupt);

} // namespace usbox
