#pragma once

#include "harness/intake/intake.hpp"

namespace usbox {

// What `grade --list` prints: each submission, the files that each program takes from it, and its findings.
std::string class_listing(const Suite& suite, const Class& students);

} // namespace usbox
