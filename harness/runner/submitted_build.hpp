#pragma once

// Building a program from a submission's files.

#include "harness/build/builder.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct SubmittedBuild {
    std::unique_ptr<Build> build; // Null if staff must look before it can be built.
    Findings findings;
    // The fates that differ from the first reading's, by their place in Submission::files.
    std::map<std::size_t, SubmittedFile> fates;
};

// Builds the first reading that builds and starts. `program` is an index into the suite's.
// A failure is in the result; only an Interruption is thrown.
SubmittedBuild build_submitted(const Suite& suite, std::size_t program, const Submission& submission,
                               Builder& builder, Worker& worker, EventLog& log);

// Adds a build to the evidence, unless it had nothing to do and did not fail.
void record_build(const Build& build, Evidence& evidence);
void record_build(const SubmittedBuild& submitted, Evidence& evidence);

// The recipes of enough submissions to tell what a class's builds have in common.
std::vector<Recipe> sample_recipes(const Suite& suite, std::span<const Submission> submissions);

} // namespace usbox
