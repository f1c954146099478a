#pragma once

#include "harness/model/exact.hpp"
#include "harness/model/finding.hpp"
#include "harness/model/origin.hpp"
#include "harness/suite/suite.hpp"

#include <optional>

namespace usbox {

struct Deadline {
    std::optional<LocalTime> due;
    LatePolicy policy;
    bool is_extended = false; // Which cancels a late mark that has no time.
};

struct Lateness {
    Exact share;       // Of the score, that it costs.
    Findings findings; // They hold the grade if the share cannot be known.
};

Lateness lateness_of(const Origin& submission, const Deadline& deadline);

} // namespace usbox
