#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Reports an open entry whose glob takes in, among others, every case of a secret entry that runs the same
// command, which then keeps nothing secret. A secret entry may well take in the open cases too. The suite
// must have been read without an error.
void check_hidden_cases(Reader& reader, const Node& root, const Suite& suite);

} // namespace usbox
