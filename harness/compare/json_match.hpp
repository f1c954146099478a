#pragma once

// When two texts of JSON say the same:
// - Layout, escapes and the order of keys do not count. The order of an array, and a repeated key, do.
// - Numbers are equal if their decimal values are, however many digits they have, or if they are within the
//   comparison's tolerance. So 1, 1.0 and 10e-1 are one number.

#include "harness/compare/compare.hpp"
#include "harness/compare/json_text.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace usbox {

struct JsonDifference {
    std::string_view expected; // Where it shows, as a part of each text.
    std::string_view actual;
    std::string words; // Visible text: `at .items[2]: expected 1, got 2`.
};

// The first difference. Neither text may have a fault. Takes linear time, but for sorting each object's keys.
std::optional<JsonDifference> find_json_difference(const JsonText& expected, const JsonText& actual,
                                                   const Comparison& comparison);

} // namespace usbox
