#pragma once

#include "harness/model/diagnosis.hpp"

namespace usbox {

class Host;

// Runs a small, bounded program for each protection, and says whether it was stopped.
std::vector<Protection> probe_protections(Host& host);

// Tries each mode, and then probes the protections of those that `auto` chooses.
Diagnosis diagnose_host();

} // namespace usbox
