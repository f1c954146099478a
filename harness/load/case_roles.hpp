#pragma once

// What the files of a folder that is one case are for, going by their names.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

enum class CaseRole : std::uint8_t {
    data,           // Only placed in the working folder.
    input,          // Placed, and read as stdin.
    answer,         // The expected stdout.
    output,         // The same, unless there is an answer. Then an earlier run may have left it.
    errors,         // The expected stderr.
    exit_code,      // The expected one.
    other_expected, // Compared only if the test names it.
};

// The extension decides, as in `1.in`. Failing that the stem does, as in `expected_output.txt`, whatever its
// letter case, digits and separators.
CaseRole role_in_case(std::string_view name);

// Whether a program that could read such a file would learn what it is meant to do.
bool gives_answer_away(CaseRole role);

// Those of `names` that have the role.
std::vector<std::string> names_with_role(std::span<const std::string> names, CaseRole role);

} // namespace usbox
