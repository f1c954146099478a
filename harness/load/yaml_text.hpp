#pragma once

#include "harness/load/yaml.hpp"

namespace usbox::yaml {

// A document in block style that parses to the same values as `map`, with every alias written out.
std::string to_text(const Node& map);

} // namespace usbox::yaml
