#pragma once

// What becomes of an entry's points if it is extra, a penalty or manual. The rules:
// - None of the three has a part in the maximum. What the tree made its maximum is its stake.
// - An extra result keeps what it earned.
// - A penalty earns nothing, and takes off what it did not earn, but only where its check was made. It was
// not
//   made if the test was skipped or could not be judged, or if a program that it was to run on did not build.
// - While any check of a penalty entry was not made, only those that failed take anything off, so that
//   `scoring: all` does not pass our failure on to the others.
// - A manual result waits for its mark, which course/marks.hpp gives it.

#include "harness/score/score.hpp"

#include <span>

namespace usbox {

// `awards` are the tree's for all of the evidence. Only those of `entry` change.
void apply_counting(const EntryPoints& entry, const Evidence& evidence, std::span<Award> awards);

} // namespace usbox
