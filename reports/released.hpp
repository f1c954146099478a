#pragma once

// What students may know of a sheet at some stage. The rules:
// - A result or a mark of an entry that is released later is left out, name and all.
// - If it is worth anything the total would give it away, so the score is then only the sum of the rest,
//   before lateness and rulings.
// - So would a build that only secret tests use, which is left out unless it stopped a released test.
// - The overrides' notes may speak of any result, so they wait until no more points are to be released.

#include "harness/model/result.hpp"

namespace usbox {

Release release_of(const Report& report, const TestEvidence& result);

struct ReleasedPart {
    Sheet sheet; // It holds its own tests.
    bool has_the_grade = false;
};
// Nothing if the whole of `sheet` is released.
std::optional<ReleasedPart> released_part(const Report& report, const Sheet& sheet, Release stage);

} // namespace usbox
