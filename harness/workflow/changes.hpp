#pragma once

// How one result compares with the same test's in a baseline.

#include "harness/model/result.hpp"
#include "harness/store/earlier_run.hpp"

#include <string>

namespace usbox {

struct TestChange {
    Change change = Change::same;
    std::string harm; // Why it fails the gate, to follow the test's name. Empty if it does not.
};

// Growth is measured against one baseline, so a test that failed only for that has passed for the next.
bool has_passed(const EarlierRun::Result& before);

// A test is worse if it fails and did not, if it passed and is now skipped, if it earns less, or if it fails
// in a graver way. From the lightest, those are: a wrong answer, a wrong exit code, a crash, a broken limit
// and a build error. A known failure counts as a failure here, unless it is new.
// `before` is null for a new test. In a run that is not complete, a test may be skipped for no fault of its
// own.
TestChange change_of(const TestResult& result, const EarlierRun::Result* before, bool is_complete);

} // namespace usbox
