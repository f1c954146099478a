#pragma once

#include "harness/model/diagnosis.hpp"
#include "reports/style.hpp"

namespace usbox {

std::string diagnosis_text(const Diagnosis& diagnosis, const TerminalStyle& style);

} // namespace usbox
