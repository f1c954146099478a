#pragma once

// From a class's sheets to its grades.

#include "harness/course/rulings.hpp"
#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct Rulings {
    std::optional<LocalTime> due;
    std::optional<LatePolicy> late;
    Roster roster;
    Overrides overrides;
    std::optional<Points> scale_to; // The gradebook's points possible, if grades are to be scaled to them.
};

// Holds every grade for review if the whole class fails some entry in the same way.
void hold_if_suspect(Report& report);

// Applies the late policy, overrides and groups. The sheets are those of `submissions`; one is added for each
// student who has a grade without a submission of their own.
void settle_grades(std::span<const Origin> submissions, const Rulings& rulings, Report& report);

} // namespace usbox
