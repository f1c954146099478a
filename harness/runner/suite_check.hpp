#pragma once

// Checks a suite before a class does.

#include "harness/runner/session.hpp"

namespace usbox {

// Runs the reference, and gives each report that lists no cases those that the reference's has. `suite` is
// the session's.
Sheet run_reference(Session& session, Suite& suite);

// A note for each entry with tests that a program which does nothing passes.
std::vector<std::string> find_free_points(Session& session);

} // namespace usbox
