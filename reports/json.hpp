#pragma once

#include "harness/model/diagnosis.hpp"
#include "harness/model/result.hpp"

namespace usbox {

// The text of results.json, with one test on each line.
std::string results_json(const Report& report);
std::string diagnosis_json(const Diagnosis& diagnosis);

} // namespace usbox
