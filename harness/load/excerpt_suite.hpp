#pragma once

// Writes a suite anew with only some of its entries, for those who must not see the others.
//
// Nothing else of the file comes along: no comment, no anchor, and no program, default or variable that only
// the others use. Nor do the reference and the late policy. What the reference taught is written in its
// place: the values of calls, the cases of reports with their weights, and relative limits.

#include "harness/suite/suite.hpp"

namespace usbox {

// `suite` must be calibrated, if it has a reference to learn from. Its file is read again.
std::string excerpt_of_suite(const Suite& suite, const std::set<std::size_t>& entries);

} // namespace usbox
