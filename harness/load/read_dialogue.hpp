#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Reads the `terminal` and `dialogue` of `node` into `step`, whose other keys have been read.
void read_terminal(Reader& reader, const Node& node, Step& step);

} // namespace usbox
