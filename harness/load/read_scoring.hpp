#pragma once

#include "harness/load/files.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Fills in an entry's `report`, `points` and `scoring`.
void read_scoring(Reader& reader, Files& files, const Node& test, Entry& entry);

} // namespace usbox
