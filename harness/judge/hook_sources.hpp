#pragma once

// The code that runs inside a test framework. Each source opens with what it does.

#include <string_view>

namespace usbox {

extern const std::string_view python_hooks_source;
extern const std::string_view junit_agent_source;
extern const std::string_view junit_agent_builder_source;

} // namespace usbox
