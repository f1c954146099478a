#pragma once

#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Sets the points and the possible points of one entry's results.
void award_points(const Entry& entry, std::span<TestResult> results);

} // namespace usbox
