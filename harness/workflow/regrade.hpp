#pragma once

// What a run means for the grades that its output folder already holds.

#include "harness/store/earlier_run.hpp"

namespace usbox {

// Whether the report may take the place of a whole class's: it is a whole class too, and mostly the same one.
bool may_replace(const EarlierRun& earlier, const Report& report);

// Whether someone had a grade, and is not in the report.
bool leaves_anyone_out(const EarlierRun& earlier, const Report& report);

// A note for each student whose grade has moved, with the tests that moved it.
std::vector<std::string> describe_regrade(const EarlierRun& earlier, const Report& report);

} // namespace usbox
