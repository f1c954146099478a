#pragma once

#include <optional>
#include <string_view>

namespace usbox {

inline constexpr int greatest_exit_code = 255;

// The exit code that a file holds, between any white space and after any byte order mark.
std::optional<int> parse_exit_code(std::string_view bytes);

} // namespace usbox
