#pragma once

// Generated inputs as the files of suggested/, ready to become fixed tests.

#include "harness/model/audit.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// An input becomes a case, in ENTRY-seedN.in and .ans. A call becomes an item of `calls`, in
// ENTRY-seedN.yaml.
CatchingInput suggestion_for(const Entry& entry, std::size_t place);

// Removes the files of such names from `folder`, and the folder if that empties it.
void remove_suggestions(const std::filesystem::path& folder);

} // namespace usbox
