#pragma once

// How much of the host a batch takes.

#include "harness/box/host.hpp"
#include "harness/runner/waiting_room.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// `asked` is the user's number. Without it, there are as many as there are CPUs and as fit in memory.
unsigned count_workers(const Suite& suite, std::size_t submissions, std::optional<unsigned> asked,
                       const Host& host);
Footprint measure_waiting_room(const Suite& suite, unsigned workers, const Host& host);
// For the compilers that stay running between builds.
Bytes measure_compilers_memory(const Suite& suite, unsigned workers, const Host& host);

} // namespace usbox
