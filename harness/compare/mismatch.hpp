#pragma once

// Compares two whole texts in any mode, and explains how they differ.

#include "harness/compare/compare.hpp"
#include "harness/model/diff.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// All of it is visible text.
struct Mismatch {
    std::string message; // To follow the name of the stream or file.
    std::string hint;
    std::optional<Diff> diff;
    bool blames_expected =
        false; // The message is about the expected text, with which nothing can be compared.
};

// The comparison's replacements must have been made in `actual`. The expected text may have been written with
// them or without, and matches if it does either as it stands or once they are made.
std::optional<Mismatch> find_mismatch(std::string_view expected, std::string_view actual,
                                      const Comparison& comparison);

} // namespace usbox
