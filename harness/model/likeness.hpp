#pragma once

// When two failures are the same one. Both the reports' clusters and the hold on a faulty suite ask this.

#include "harness/model/evidence.hpp"

#include <compare>
#include <cstdint>
#include <string_view>

namespace usbox {

// Refers to the result that it was made from.
struct Likeness {
    std::string_view test; // Empty for a build error, which is the same in every test.
    Verdict verdict{};
    std::uint64_t answer = 0;
    std::string_view message;
    std::string_view hint;

    auto operator<=>(const Likeness&) const = default;
};

// `failure` must have a verdict.
Likeness likeness_of(const TestEvidence& failure);

} // namespace usbox
