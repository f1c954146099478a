#pragma once

#include "harness/text/pattern.hpp"

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace usbox {

// Finds a pattern's matches one after another.
class Finder {
public:
    explicit Finder(const Pattern& pattern);

    // The first match at or after `offset`. `groups` gets the whole of it, and then what its groups took.
    bool find_from(std::string_view text, std::size_t offset, std::span<std::string_view> groups) const;
    [[nodiscard]] std::size_t group_count() const;
    [[nodiscard]] const std::string& source() const { return source_; }

private:
    std::string source_;
    std::shared_ptr<const re2::RE2> compiled_;
};

} // namespace usbox
