#pragma once

// Which standard headers are worth precompiling for a class. They may be included in any order and any
// number of times, so a file compiles just the same after any of those that it opens with.

#include "harness/suite/recipe.hpp"

namespace usbox {

using HeaderSet = std::set<std::string>;

// Those that a C++ source includes before anything else but comments.
HeaderSet leading_headers(std::string_view source);
// Those that every source leads with. Empty if the build's flags could give their names another meaning.
HeaderSet leading_headers(const Recipe& recipe);

// A rough measure of the time to parse them.
int weight_of(const HeaderSet& headers);
// A few sets, each of which saves the builds that can use it more than it costs to precompile.
std::vector<HeaderSet> worth_precompiling(std::span<const HeaderSet> builds);

} // namespace usbox
