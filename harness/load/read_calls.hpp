#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Whether a test lists calls, or generates them.
bool makes_calls(Reader& reader, const Node& test);

// Checks that the entry can make the calls that `key` of `test` gives, and tells its program that it is
// called. Returns their language, or null after an error.
const Language* prepare_for_calls(Reader& reader, const Node& test, std::string_view key, Suite& suite,
                                  const Entry& entry);

// Gives `entry` the calls of `test`, which is `own` laid over the defaults, and returns a test for each.
// The suite's programs have been read.
std::vector<Test> read_calls(Reader& reader, const Node& own, const Node& test, Suite& suite, Entry& entry);

// A program with a `call_language` that no test runs is only checked, where its driver compiles it again. A
// command that `uses` it needs what its build makes, so it gets a plain `language` instead.
void keep_used_programs_whole(Suite& suite);

} // namespace usbox
