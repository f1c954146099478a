#pragma once

// A tree as flat bytes, which are much quicker to read back than YAML. The build stores the presets so.

#include "harness/load/yaml.hpp"

#include <deque>
#include <string>
#include <string_view>

namespace usbox::yaml {

// No YAML starts with this.
inline constexpr std::string_view flat_signature = "@flat\n";

// Keeps the values, with aliases written out, and not their marks or sizes.
std::string flatten(const Node& root);
// Adds the nodes to `nodes`, and returns the root. `flat` must come from `flatten`.
const Node& unflatten(std::string_view flat, std::deque<Node>& nodes);

} // namespace usbox::yaml
