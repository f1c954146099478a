#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

#include <memory>
#include <span>

namespace usbox {

// An entry's `skip`, `known_failure`, `tags` and `retries`, or null if it has none. `test` is `own` laid over
// the defaults, and `tests` are those that it makes. Of `suite`, only the programs need have been read.
std::shared_ptr<const Gates> read_gates(Reader& reader, const Node& own, const Node& test, const Suite& suite,
                                        const Entry& entry, std::span<const Test> tests);

} // namespace usbox
