#pragma once

#include <string_view>

namespace usbox::os {

// Whether `path` is `folder`, or lies beneath it. Only the text counts, so resolve links and dots first.
constexpr bool lies_within(std::string_view path, std::string_view folder) {
    if (folder.ends_with('/')) {
        folder.remove_suffix(1);
    }
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/');
}

} // namespace usbox::os
