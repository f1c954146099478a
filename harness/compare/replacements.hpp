#pragma once

// A comparison's `replace`, which takes what changes from run to run out of a text.

#include "harness/text/finder.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usbox {

struct Replacement {
    Finder pattern;
    std::string with; // \0 to \9 stand for the match and its groups, and \\ for a backslash.
};

// The highest group that a replacement's `with` names, or 0.
std::size_t highest_group_in(std::string_view with);

class Replacements {
public:
    explicit Replacements(std::vector<Replacement> rules) : rules_(std::move(rules)) {}

    // Each rule in turn replaces every match in what the earlier ones left. Throws std::runtime_error if the
    // text grows by more than 256 MiB, or if a pattern searches it over and over.
    [[nodiscard]] std::string applied_to(std::string_view text) const;
    [[nodiscard]] const std::vector<Replacement>& rules() const { return rules_; }

private:
    std::vector<Replacement> rules_;
};

// `text`, with `to` for each `from`, which must not be empty.
std::string with_each_replaced(std::string_view text, std::string_view from, std::string_view to);

} // namespace usbox
