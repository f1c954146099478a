#pragma once

// What `doctor` has this program try as an ordinary program inside a box, where no other is sure to be found.

#include <optional>
#include <span>

namespace usbox::helper {

// Nothing unless `arguments` are --try-connect PORT or --try-keyring. Otherwise the exit code: 0 if that
// could be done, and 1 if it was refused.
std::optional<int> run_probe(std::span<char* const> arguments);

} // namespace usbox::helper
