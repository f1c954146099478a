#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

namespace usbox::os {

// Removes the text up to and including the next separator, and returns the part before it.
inline std::string_view take_field(std::string_view& text, char separator) {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
}

// The fields that are not empty.
inline std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    while (!text.empty()) {
        if (const std::string_view field = take_field(text, separator); !field.empty()) {
            fields.push_back(field);
        }
    }
    return fields;
}

} // namespace usbox::os
