#pragma once

// Keeps what a class's failures printed from growing with what its programs print.

#include "harness/model/evidence.hpp"

namespace usbox {

// For all the output, errors and details of one submission's tests together.
inline constexpr std::size_t submission_text_budget = std::size_t{64} << 10;
// No text is cut to less, however many there are.
inline constexpr std::size_t least_text_size = 256;

// The greatest size to which cutting the longer texts brings their sum within `budget`.
std::size_t fair_size(std::vector<std::size_t> sizes, std::size_t budget);

void keep_within_budget(std::deque<TestEvidence>& tests);

} // namespace usbox
