#pragma once

// Which failures of a C or C++ program are worth another run under sanitizers, and within what limits.

#include "harness/compare/own_files.hpp"
#include "harness/model/evidence.hpp"

namespace usbox {

enum class Symptom : std::uint8_t {
    crash,   // A signal ended it.
    stopped, // It broke a limit.
    wrong,   // Its answer or exit code is wrong in a way that an overflow could explain.
};

// Nothing if sanitizers are unlikely to find the cause. Most wrong answers are such, and a sanitized build
// costs more than a plain one. So one must differ in more than spacing and letter case, and either come from
// a source that uses arrays or pointers, or go wrong at a number of many digits.
std::optional<Symptom> symptom_of(const TestEvidence& result, std::span<const ProgramFile> files);

// How many runs for this symptom may find nothing before a submission's other such tests are left alone.
unsigned patience_for(Symptom symptom);

// The limits for running a step again, from its own and from what the failed test used.
Limits limits_for_diagnosis(Limits limits, Symptom symptom, const Usage& usage);

} // namespace usbox
