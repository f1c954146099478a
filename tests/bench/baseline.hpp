#pragma once

// The least that any test runner must do, with no sandbox.

#include "harness/os/fd.hpp"
#include "tests/bench/support.hpp"

#include <optional>

namespace usbox::bench {

// Calls `passes` with 0, 1... on `threads` threads. Throws unless each call returns true.
void for_each_case(int cases, int threads, const std::function<bool(int)>& passes);
// With these for stdin and stdout.
pid_t launch(const Words& command, const os::Fd& input, const os::Fd& output);
// What it printed, or nothing if it did not exit 0.
std::optional<std::string> output_of(const Words& command, const os::Fd& input);

// Spawns `command` for each of the cases 0.in, 1.in... in `folder`, and compares its output with the .ans
// file.
void spawn_loop(const Words& command, const fs::path& folder, int cases, int threads = workers);

} // namespace usbox::bench
