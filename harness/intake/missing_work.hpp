#pragma once

#include "harness/intake/accounting.hpp"

namespace usbox {

// Why staff must look at a submission that lacks a wanted file, or nothing if it plainly lacks it.
std::optional<std::string> doubt_about_missing(const WorkFiles& work, const PatternMatch& match,
                                               const Surroundings& around);

} // namespace usbox
