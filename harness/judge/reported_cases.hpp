#pragma once

// From the report that a test framework leaves to one result for each of its cases.

#include "harness/judge/executor.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// `run` is the result of the framework's own run, which ended as it should. A report that is missing or bad
// fails every case.
std::vector<TestEvidence> results_of_report(const Entry& entry, const TestEvidence& run,
                                            const WrittenFile& report);

// Throws if a step failed because its runtime lacks a module that its own command names. That framework is
// not installed, which is the host's fault, and a runtime says so only in words.
void check_for_missing_framework(const Step& step, std::string_view errors,
                                 std::span<const Language> languages);

} // namespace usbox
