#pragma once

#include "harness/suite/suite.hpp"

#include <span>
#include <vector>

namespace usbox {

// The entries' indexes, each after all that it needs, and otherwise in the suite's order. Those that are in a
// cycle, or wait on one, are left out.
std::vector<std::size_t> in_order_of_need(std::span<const Entry> entries);

} // namespace usbox
