#pragma once

#include <cstring>
#include <optional>
#include <string_view>

namespace usbox {

// Where `part` first starts. std::string_view::find would take quadratic time on a text chosen for that.
inline std::optional<std::size_t> find_text(std::string_view text, std::string_view part) {
    if (part.empty()) {
        return 0;
    }
    const void* found = text.empty() ? nullptr : ::memmem(text.data(), text.size(), part.data(), part.size());
    if (found == nullptr) {
        return std::nullopt;
    }
    return static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

} // namespace usbox
