#pragma once

// Sanitizers are switched on by stand-ins for the compilers, which reach any build system, and report
// into files, so that nothing a program prints can pass for a report.

#include "harness/box/scratch.hpp"
#include "harness/suite/program.hpp"

namespace usbox {

// Fills `folder` with a stand-in for each C and C++ compiler on `path`. It is to go first on the PATH.
void write_compiler_stand_ins(const std::filesystem::path& folder, std::string_view path,
                              std::span<const Sanitizer> sanitizers);
// Throws unless the build made a program, and every program, library and object that it compiled is
// instrumented.
void require_instrumented(std::span<const Placement> made, std::span<const Sanitizer> sanitizers);

// Keeps the suite's own options, but for where reports go.
void add_sanitizer_options(std::vector<std::string>& environment, const Limits& limits,
                           const std::string& temporary);
// With this variable, the stand-ins build for a diagnosis: as quickly as they can, and whatever the warnings.
Environment::value_type diagnosis_build_variable();
Environment diagnosis_run_environment(bool with_symbols);
// Whether a program that was built so said, as it died, that stdout's buffer was not empty.
bool left_output_in_buffer(std::string_view errors);

// Takes away the reports that a run left, and returns the first. Throws if a sanitizer itself failed.
std::optional<std::string> take_sanitizer_report(const Scratch& scratch);
// One line of such a report that says what it found.
std::string_view finding_of(std::string_view report);

} // namespace usbox
