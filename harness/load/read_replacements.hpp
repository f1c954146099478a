#pragma once

#include "harness/compare/replacements.hpp"
#include "harness/load/reader.hpp"

#include <memory>

namespace usbox {

// A comparison's `replace`. Null if it is missing or empty.
std::shared_ptr<const Replacements> read_replacements(Reader& reader, const Node* node);

} // namespace usbox
