#pragma once

// Which of a student's failures have one cause, and which to fix first.

#include "reports/feedback_allowed.hpp"

#include <span>

namespace usbox {

// The tests that are not simply passed, by their places, in groups that each have one cause.
//
// Two tests have one cause if the first of these rules that applies to either finds them alike:
//   1. The build stopped them.
//   2. They are hidden, were not run, or could not be judged: the same verdict and message. No more is known.
//   3. A tool found the mistake: the same line.
//   4. They went past a limit: the same limit.
//   5. They crashed: the same message, likely cause and error output, but for its numbers of several digits.
//   6. They gave a wrong answer that has a likely cause, such as letter case: the same one.
// Any other failure stands alone.
//
// A failed build comes first, then mistakes with a line, other open failures, hidden ones, and last the tests
// that were not judged. Within each of these, the group that costs the most points comes first.
std::vector<std::vector<std::size_t>> group_by_cause(std::span<const ShownTest> tests);

} // namespace usbox
