#pragma once

#include "harness/load/files.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Fills in the entries and tests of a suite whose programs have been read.
void read_tests(Reader& reader, Files& files, const Node& root, bool answers_may_be_missing, Suite& suite);

} // namespace usbox
