#pragma once

// From a class's sheets to its grades. For each student:
// 1. The work is their own, or the one that stands for their group.
// 2. Its tests and their marks (see marks.hpp) give the raw score, as model/sum.hpp says.
// 3. Lateness is taken off, under their own extension, or else their group's.
// 4. A score that staff set for them, or else for their group, replaces all that and settles any review.
// 5. Their own adjustment, or else their group's, is added. A score of their own is never adjusted.

#include "harness/course/student.hpp"
#include "harness/model/result.hpp"
#include "harness/suite/suite.hpp"

#include <map>
#include <optional>
#include <span>
#include <vector>

namespace usbox {

struct GradingPolicy {
    std::optional<LocalTime> due;
    LatePolicy late;
    std::vector<ManualEntry> manual_entries;
    std::optional<Points> scale_to; // The gradebook's points possible, if grades are to be scaled to them.
};

// `sheets` are those of the class's submissions. One is added for each student who has a grade without a
// submission of their own. Returns the sheet of each student who has one.
std::map<std::size_t, std::size_t> settle_grades(const Enrolment& enrolment, const GradingPolicy& policy,
                                                 std::vector<Sheet>& sheets);

// The same for one submission by itself, as if its author had no partners.
void settle_alone(const Enrolment& enrolment, const GradingPolicy& policy, std::size_t submission,
                  Sheet& sheet);

} // namespace usbox
