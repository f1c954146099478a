#pragma once

#include "harness/load/files.hpp"
#include "harness/load/read_expectation.hpp"

namespace usbox {

// The index of the program that `node` names.
std::optional<std::size_t> find_program(Reader& reader, const Node& node, std::span<const Program> programs);

// Reads what a test runs: its `steps`, or the test itself as one step, or nothing if it only builds.
// Each `binary` that does not exist is added to `absent_binaries`, for the caller to report if the test is to
// run.
std::vector<Step> read_steps(Reader& reader, Files& files, const Node& test,
                             std::span<const Program> programs, Slots case_slots,
                             std::vector<NamedFile>& named, std::vector<const Node*>& absent_binaries);

} // namespace usbox
