#pragma once

#include "harness/model/diagnosis.hpp"
#include "reports/feedback.hpp"

namespace usbox {

// The text of results.json, with one test on each line.
std::string results_json(const Report& report);
// The text of the file that Gradescope reads.
// The platform takes `score` for the grade, even if the feedback has none yet.
std::string gradescope_json(const Feedback& feedback, double score);
std::string diagnosis_json(const Diagnosis& diagnosis);

} // namespace usbox
