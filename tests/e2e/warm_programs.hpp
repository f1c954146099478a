#pragma once

#include <span>

namespace usbox::testing {

// A Python program that looks at one thing which a fork might not have as a fresh interpreter does.
struct WarmProgram {
    const char* name = "";
    const char* source = "";
    const char* keys = ""; // More keys for its test.
    bool is_decided_cold = false;
};

std::span<const WarmProgram> programs_about_starting();
std::span<const WarmProgram> programs_about_ending();

} // namespace usbox::testing
