#pragma once

#include <cmath>
#include <cstdint>
#include <optional>

#include <nlohmann/json.hpp>

namespace usbox {

using Json = nlohmann::ordered_json;

// A whole number is written without a point.
inline Json number(double value) {
    return value == std::floor(value) ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

inline Json number(std::optional<double> value) {
    return value ? number(*value) : Json();
}

} // namespace usbox
