#pragma once

// The words that stand for enumerators in suites, on the command line and in reports.

#include <array>
#include <optional>
#include <span>
#include <string_view>

namespace usbox {

// Each enumeration declares `names_of(Enum)` beside itself: its names, in the enumerators' order.
template <typename Enum>
concept Named = requires(Enum value) { names_of(value); };

template <Named Enum>
inline constexpr auto names = names_of(Enum{});

template <Named Enum>
constexpr std::string_view name_of(Enum value) {
    return names<Enum>[static_cast<std::size_t>(value)];
}

template <Named Enum>
constexpr std::optional<Enum> from_name(std::string_view name) {
    for (std::size_t index = 0; index < names<Enum>.size(); ++index) {
        if (names<Enum>[index] == name) {
            return static_cast<Enum>(index);
        }
    }
    return std::nullopt;
}

template <typename... Words>
constexpr auto name_list(Words... words) {
    return std::array<std::string_view, sizeof...(Words)>{words...};
}

} // namespace usbox
