#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Gives `entry` the generator of `test`, which is `own` laid over the defaults. The rest of the entry, and
// the suite's programs, have been read.
void read_generator(Reader& reader, const Node& own, const Node& test, Suite& suite, Entry& entry);

// Reports a generator that would lie in a working folder beside a submission's program. The suite must have
// been read without an error.
void check_generators_are_secret(Reader& reader, const Node& root, const Suite& suite);

} // namespace usbox
