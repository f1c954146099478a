#pragma once

// Which partial scores a checker or an interactor may give.

#include "harness/model/evidence.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Throws if a checker's score cannot stand for a test of this entry. `is_second` says that the test has one.
void check_credit(const Entry& entry, const Credit& credit, bool is_second);
bool is_in_range(const Entry& entry, const Credit& credit);

} // namespace usbox
