#pragma once

// A suite with only some of its tests. Each test keeps its place and its points.

#include "harness/suite/suite.hpp"

namespace usbox {

// Keeps the tests whose own or entry's name matches a glob of `filters`, and all that those need. Without
// filters it keeps all.
Suite select_tests(Suite suite, std::span<const std::string> filters);

} // namespace usbox
