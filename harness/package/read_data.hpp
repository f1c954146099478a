#pragma once

#include "harness/package/package.hpp"

namespace usbox {

// Fills in the tests, and for a scoring problem the groups, from data/. `model` is the step that each case
// starts from, and `flags` are the validator's for the whole problem.
void read_data(Package& package, const Step& model, const std::vector<std::string>& flags);

// The default output validator with these flags. Throws std::invalid_argument for a bad one.
Comparison default_validator(std::span<const std::string> flags);

} // namespace usbox
