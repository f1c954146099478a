#pragma once

#include "harness/intake/work_files.hpp"

namespace usbox {

// Lists each of a raw submission's files in its Submission::files, as unused, and gives them the names that
// staff have ruled. A ruling may also name a file of an earlier attempt, which then joins the others. Throws
// std::invalid_argument if a ruling does not name just one file whose bytes are at hand.
std::vector<WorkFile> list_with_renames(RawSubmission& raw);

} // namespace usbox
