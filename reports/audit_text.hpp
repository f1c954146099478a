#pragma once

// What staff are told of generated tests.

#include "harness/model/audit.hpp"
#include "reports/style.hpp"

namespace usbox {

// "51 students pass every fixed test and fail a generated one; these 2 inputs catch them all"
std::string finding_of(const Audit& audit);
// "3 fixed tests never fail unless another does". Empty if there are none.
std::string redundancy_of(const Audit& audit);
// "seed 1234, size 5"
std::string to_string(Draw draw);

// For the summary. Empty if the report has no audit.
std::string audit_text(const TerminalStyle& style, const Report& report);
// The input that a generated test failed on, beneath a title. Empty for any other result.
std::string counterexample_text(const TerminalStyle& style, const TestEvidence& result);

} // namespace usbox
