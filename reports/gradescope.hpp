#pragma once

#include "harness/model/result.hpp"

namespace usbox {

// The results.json of a Gradescope autograder. The platform shows each test from its release on, and the
// `score` once all are shown. No text tells of a test that is released later than the text is.
std::string gradescope_json(const Report& report, const Sheet& sheet, double score);

} // namespace usbox
