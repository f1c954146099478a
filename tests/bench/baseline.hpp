#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace usbox::bench {

// The least that any test runner must do: on `threads` threads, spawn `command` for each of the cases
// 0.in, 1.in... in `folder`, read its output and compare it with the .ans file. Throws on a mismatch.
void spawn_loop(const std::vector<std::string>& command, const std::filesystem::path& folder, int cases,
                int threads);

} // namespace usbox::bench
