#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/call_driver.hpp"

namespace usbox {

// The built-in driver that a language's `calls` names, or null if it has no such key.
const CallDriver* read_call_driver(Reader& reader, const Node* node);

} // namespace usbox
