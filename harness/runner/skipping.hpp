#pragma once

#include "harness/suite/suite.hpp"

namespace usbox {

// What is known of one submission when an entry's turn comes.
struct EntryTurn {
    Isolation mode{};
    Submission::Role role{};
    bool lacks_a_build = false;            // One of the entry's programs was never built, well or badly.
    std::optional<std::size_t> unmet_need; // An entry that it needs, and that did not pass.
};

// The result, without a name, that stands for each of the entry's tests. Nothing if they are to be run.
std::optional<TestEvidence> reason_to_skip(const Suite& suite, const Entry& entry, const EntryTurn& turn);

} // namespace usbox
