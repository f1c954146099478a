#pragma once

// Lengths of time as people write them.

#include <chrono>
#include <optional>
#include <string_view>

namespace usbox {

// The time of a limit: "500ms", "2s", "1.5m". A bare number is seconds. It may be too large for any clock.
std::optional<std::chrono::duration<double, std::nano>> parse_limit_time(std::string_view text);

// The time of a deadline: "30s", "90m", "36h", "2 days", or just "day". The number is below 10,000, and needs
// a unit unless it is 0.
std::optional<std::chrono::seconds> parse_period(std::string_view text);

} // namespace usbox
