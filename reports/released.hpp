#pragma once

// What students may know of a sheet at some stage. The rules:
// - A result or a mark of an entry that is released later is left out, name and all.
// - Then the total would give it away, so the score is only the sum of the rest, before lateness and rulings.
// - So would a build that only secret tests use, which is left out unless it stopped a released test.

#include "harness/model/result.hpp"

namespace usbox {

Release release_of(const Report& report, const TestEvidence& result);

// A sheet that holds its own tests. Nothing if the whole of `sheet` is released.
std::optional<Sheet> released_part(const Report& report, const Sheet& sheet, Release stage);

} // namespace usbox
