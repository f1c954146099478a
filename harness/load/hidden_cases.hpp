#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Reports an open entry whose glob takes in a case of a secret entry that runs the same command. A secret
// entry may well take in all the cases of an open one, or any that it lists by name. The suite must have been
// read without an error.
void check_hidden_cases(Reader& reader, const Node& root, const Suite& suite);

} // namespace usbox
