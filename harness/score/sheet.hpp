#pragma once

#include "harness/score/score.hpp"

namespace usbox {

// Joins evidence with its score. The grade is the raw score, before any marks or course policy. It is
// blank if a finding holds it (see doubts.hpp), or if a test did not finish or could not be judged.
Sheet make_sheet(Evidence evidence, const Score& score);
Sheet make_sheet(const Rubric& rubric, Evidence evidence, const Marks& marks = {});

} // namespace usbox
