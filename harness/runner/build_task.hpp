#pragma once

// A batch's builds: each shares the machine, has a log, and is announced when it has finished.

#include "harness/runner/batch_context.hpp"
#include "harness/runner/submitted_build.hpp"

namespace usbox {

// For a program that takes nothing from a submission. The session keeps the build, so it is made only once.
void build_own_program(const BatchContext& batch, std::size_t program);
SubmittedBuild build_submitted_program(const BatchContext& batch, std::size_t program,
                                       const Submission& submission);

} // namespace usbox
