#pragma once

#include "harness/model/diagnosis.hpp"

namespace usbox {

// Tries each mode, and then small, bounded programs that each protection must stop.
Diagnosis diagnose_host();

} // namespace usbox
