#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Fills in a suite's `due` and `late`.
void read_deadline(Reader& reader, const Node& root, Suite& suite);

} // namespace usbox
