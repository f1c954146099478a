#pragma once

// What there is to say of one test or one build, piece by piece.

#include "reports/feedback.hpp"
#include "reports/feedback_allowed.hpp"

namespace usbox {

std::vector<Passage> passages_of(const ShownTest& test);
// For a test with the same cause as `first`, shown after `previous`: only what is its own.
std::vector<Passage> passages_after(const ShownTest& first, const ShownTest& previous, const ShownTest& test);
std::vector<Passage> passages_of(const ShownBuild& build);

} // namespace usbox
