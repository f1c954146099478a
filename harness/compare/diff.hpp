#pragma once

#include "harness/compare/compare.hpp"
#include "harness/model/diff.hpp"

namespace usbox {

// A few short lines around a difference, whatever the size of the texts. Lines match as `comparison` says.
// If what is expected is binary, the lines are its bytes in hex.
Diff diff_around(Difference difference, std::string_view expected, std::string_view actual,
                 const Comparison& comparison);

} // namespace usbox
