#pragma once

// Keeps what a class's failures printed from growing with what its programs print.

#include "harness/model/evidence.hpp"
#include "harness/text/fair_size.hpp"

namespace usbox {

// For all the output, errors and details of one submission's tests together.
inline constexpr std::size_t submission_text_budget = std::size_t{64} << 10;
// No text is cut to less, however many there are.
inline constexpr std::size_t least_text_size = 256;

void keep_within_budget(std::deque<TestEvidence>& tests);

} // namespace usbox
