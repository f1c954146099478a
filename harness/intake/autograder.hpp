#pragma once

#include "harness/suite/suite.hpp"

namespace usbox {

// A zip that Gradescope can run: the suite with its files, this harness with its libraries, and the two
// scripts that the platform calls. `setup` is the instructor's own script. Throws InputError for a suite that
// depends on something which cannot be packed.
std::string pack_autograder(const Suite& suite, const std::optional<std::filesystem::path>& setup);

} // namespace usbox
