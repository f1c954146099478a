#pragma once

// What lateness costs one student:
// - Each late day that they have moves their deadline by a day. As many are spent as put the work on time,
//   grace included, or else all that there are.
// - The penalty is for whatever delay remains.
// - A late mark with no time is one period's delay, or one day's if the penalty is taken only once.
// - If the time is in doubt, and the doubt could change the penalty or the days, staff must look.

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
    int late_days = 0;
};

struct Lateness {
    Exact share; // Of the score, that it costs.
    int days_spent = 0;
    Findings findings; // They hold the grade if the cost cannot be known.
};

Lateness lateness_of(const Origin& submission, const Deadline& deadline);

// Puts a time from a better source in place of all that the download says of the time.
void replace_time(Origin& submission, std::optional<LocalTime> time);

} // namespace usbox
