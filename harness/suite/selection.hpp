#pragma once

// A suite with only some of its tests. Each test keeps its place and its points.

#include "harness/suite/suite.hpp"

#include <span>
#include <string>

namespace usbox {

// A glob names a test if it matches the test's own name or its entry's. An empty list asks for nothing.
struct Selection {
    std::span<const std::string> filters; // One of these must name a test,
    std::span<const std::string> tags;    // and it must have one of these.
    std::span<const std::string> excluded;
    std::span<const std::string> excluded_tags;

    [[nodiscard]] bool is_everything() const {
        return filters.empty() && tags.empty() && excluded.empty() && excluded_tags.empty();
    }
};

// Keeps the tests that are chosen and not excluded, and all that those need, excluded or not.
Suite select_tests(Suite suite, const Selection& selection);
// The same by filters alone.
Suite select_tests(Suite suite, std::span<const std::string> filters);

} // namespace usbox
