#pragma once

#include "harness/model/modes.hpp"

#include <string>
#include <vector>

namespace usbox {

struct Protection {
    std::string name;
    bool works = false;
    std::string detail; // What was seen.
    std::string remedy; // Empty if it works.
};

// What `doctor` found on this host.
struct Diagnosis {
    std::optional<Modes> modes;          // Those that `auto` chooses, if it finds any.
    std::vector<Protection> mechanisms;  // Each mode, tried by itself.
    std::vector<Protection> protections; // What a program met in the chosen modes.
    bool has_basic = false;              // Whether `basic` isolation was seen to keep every limit.
};

} // namespace usbox
