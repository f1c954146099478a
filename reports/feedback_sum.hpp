#pragma once

// How a student's score comes about, and what staff marked by hand.

#include "reports/feedback.hpp"
#include "reports/feedback_allowed.hpp"

#include <vector>

namespace usbox {

// In the order of model/sum.hpp. Empty if there is no score, or if it has no parts but tests and lateness.
std::vector<SumLine> sum_lines(const ShownWork& work);

std::vector<TestAccount> marked_entries(const ShownWork& work);

} // namespace usbox
