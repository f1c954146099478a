#pragma once

#include "harness/load/yaml.hpp"

#include <deque>
#include <string_view>

namespace usbox::yaml {

// Adds the nodes of a file's one document to `nodes`, and returns its root. Throws InputError for a syntax
// error, or past a limit.
const Node& parse_document(std::string_view bytes, std::deque<Node>& nodes, Diagnostics& diagnostics);

} // namespace usbox::yaml
