#pragma once

// A comparison's `replace`, which takes what changes from run to run out of a text.

#include "harness/text/pattern.hpp"

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace usbox {

struct Replacement {
    Pattern pattern;
    std::string with; // \0 to \9 stand for the match and its groups, and \\ for a backslash.
};

class Replacements {
public:
    explicit Replacements(std::vector<Replacement> rules) : rules_(std::move(rules)) {}

    [[nodiscard]] const std::vector<Replacement>& rules() const { return rules_; }

private:
    std::vector<Replacement> rules_;
};

} // namespace usbox
