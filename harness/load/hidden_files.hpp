#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Reports a file that only hidden tests name, in their command, arguments, environment, input or calls, and
// that an open test would get without asking for it: through `defaults`, a glob or a folder. The suite must
// have been read without an error.
//
// Such a suite is refused, and the file is not withheld, because a program may read a file that no test
// names.
void check_hidden_files(Reader& reader, const Node& root, const Suite& suite);

} // namespace usbox
