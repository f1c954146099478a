#pragma once

// Gathers what the audit needs. A test stops at its first failure, which does not tell what one input would
// catch many. So each missed submission, and no other, is run on all of the inputs.

#include "harness/model/audit.hpp"
#include "harness/workflow/suite_runner.hpp"

namespace usbox {

// `evidence` is that of `submissions` on the calibrated `suite`. The audit is not concluded, since other
// shards may add to it. Null if the suite has no generated inputs.
std::shared_ptr<const Audit> survey_class(const Suite& suite, std::span<const Submission> submissions,
                                          std::span<const Evidence> evidence, SuiteRunner& runner);

} // namespace usbox
