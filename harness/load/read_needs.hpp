#pragma once

#include "harness/load/reader.hpp"
#include "harness/suite/suite.hpp"

#include <span>

namespace usbox {

struct WrittenNeeds {
    const Node* node = nullptr; // Null if the entry has no `needs`.
    bool is_default = false;    // It comes from `defaults`.
};

// Fills in each entry's `needs` from the item of `written` at its index, and reports a cycle.
void link_needs(Reader& reader, std::span<const WrittenNeeds> written, std::span<Entry> entries);

} // namespace usbox
