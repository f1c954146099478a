#pragma once

#include "harness/load/files.hpp"
#include "harness/load/load.hpp"
#include "harness/load/read_languages.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Fills in a suite's languages and programs, and takes their files from its reference.
void read_programs(Reader& reader, Files& files, const Node& root, const LoadOptions& options, Suite& suite);
// For once the tests are read: reports each program that could not be built or run as it stands.
void check_programs(Reader& reader, const Node& root, const Suite& suite);

} // namespace usbox
