#pragma once

#include "harness/compare/sanitizer_report.hpp"
#include "harness/model/evidence.hpp"

namespace usbox {

bool is_stack_overflow(const SanitizerReport& report);

// What a report means, in a first-year student's words, at the innermost line that is the submission's own.
Mistake mistake_in(const SanitizerReport& report, std::span<const ProgramFile> files);

} // namespace usbox
