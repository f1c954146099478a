#pragma once

// Finds the tags and globs of a command line that name no test. Both take the suites whole.

#include "harness/suite/selection.hpp"

#include <span>
#include <string>
#include <vector>

namespace usbox {

// Throws UsageError for a --tag that no test has, since too little would run.
void check_tags(const Selection& selection, std::span<const Suite> suites);

// One for each --exclude and --exclude-tag that names no test. It is no error, since one command line may
// serve several suites.
std::vector<std::string> notes_on_unused_exclusions(const Selection& selection,
                                                    std::span<const Suite> suites);

} // namespace usbox
