#pragma once

// Which commands a template of Python can stand for, and what it may load for them. docs/warm.md has the
// rules.

#include "harness/box/box.hpp"
#include "harness/box/warm_start.hpp"
#include "harness/model/placement.hpp"

#include <functional>

namespace usbox {

// Gives the start of a file of the working folder, or nothing if there is no such file.
using ReadHead = std::function<std::string(const std::string& name)>;

// Empty if the command must start cold.
std::optional<WarmStart> python_start_of(const Command& command, const ReadHead& read_head);
// The same for a working folder that has `files`. Null if the command must start cold.
std::shared_ptr<const WarmStart> python_start_of(const Command& command, std::span<const Placement> files);

// The modules worth preloading that `source` imports before it does anything else.
std::set<std::string> opening_imports(std::string_view source);

} // namespace usbox
