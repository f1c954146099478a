#pragma once

#include "harness/model/result.hpp"

namespace usbox::testing {

// The tests good, bad and data/07: a pass, a crash and a near miss.
Report sample_run();
// Ten students on good and data/07. The first passes both, and the last needs review.
Report sample_class();

} // namespace usbox::testing
