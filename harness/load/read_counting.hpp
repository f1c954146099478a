#pragma once

// The keys `manual`, `extra` and `penalty`.

#include "harness/load/read_needs.hpp"
#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

#include <span>

namespace usbox {

bool is_manual(Reader& reader, const Node& own);
// A manual entry's keys, with those of the defaults that mean something for it. `defaults` may be null.
const Node& manual_keys_of(Reader& reader, const Node& own, const Node* defaults);

// Fills in an entry's `counting`, and a penalty's `points`. `test` is `own` laid over the defaults.
void read_counting(Reader& reader, const Node& own, const Node& test, Entry& entry);

// Reports each entry that needs a manual one, which never passes while tests run.
void check_manual_needs(Reader& reader, std::span<const WrittenNeeds> written,
                        std::span<const Entry> entries);

} // namespace usbox
