#pragma once

// Explains the mistakes in C and C++ whose own messages leave a beginner none the wiser.

#include "harness/build/build_files.hpp"

namespace usbox {

// For the text of a build's first error. One line of visible text, or empty if there is nothing to add.
std::string hint_for_error(std::string_view error, std::span<const BuildFile> files);

// For a C program that built with `void main`, whose exit code is left to chance. Empty for any other.
std::string hint_for_void_main(std::span<const BuildFile> files);

} // namespace usbox
