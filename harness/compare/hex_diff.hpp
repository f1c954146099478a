#pragma once

#include "harness/model/diff.hpp"

#include <string_view>

namespace usbox {

// Whether the start of some data holds a zero byte, or is more than a tenth made of bytes that no text has.
// Text in an older encoding, or with a terminal's colours, is not binary.
bool is_binary(std::string_view bytes);

// A few rows of bytes, from just before the first that differs at or after these offsets.
Diff hex_diff(std::size_t expected_at, std::size_t actual_at, std::string_view expected,
              std::string_view actual);

} // namespace usbox
