#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Gives `entry` the calls of `test`, which is `own` laid over the defaults, and returns a test for each.
// The suite's programs have been read.
std::vector<Test> read_calls(Reader& reader, const Node& own, const Node& test, Suite& suite, Entry& entry);

// A program with a `call_language` that no test runs is only checked, where its driver compiles it again. A
// command that `uses` it needs what its build makes, so it gets a plain `language` instead.
void keep_used_programs_whole(Suite& suite);

} // namespace usbox
