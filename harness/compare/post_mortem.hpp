#pragma once

#include "harness/model/outcome.hpp"

namespace usbox {

// Why a run crashed or broke a limit, in a student's words, as one line of visible text. Empty if there is
// nothing to add to its verdict. `errors` is visible text that holds both ends of its stderr.
std::string post_mortem(const Outcome& outcome, const Limits& limits, std::string_view errors);

} // namespace usbox
