#pragma once

// How a test inherits from `defaults`, and a step from its test.

#include "harness/load/reader.hpp"

namespace usbox {

inline constexpr auto launch_keys = name_list("binary", "program", "run");
inline constexpr auto step_keys =
    name_list("binary", "program", "run", "args", "env", "stdin", "limits", "network", "compare", "expect",
              "interactor", "terminal", "dialogue");

// False if `map` is null.
bool has_any(const Node* map, Words keys);

// `top` laid over `base`, where both hold a test's keys. Of keys that exclude each other, such as
// `binary` and `run`, the one in `top` wins.
const Node& inherit(yaml::Tree& tree, const Node& base, const Node& top);

// The same for a test and the suite's defaults. A test that has `uses`, and says nothing about a run, only
// builds: it does not run the default `program`.
const Node& inherit_defaults(yaml::Tree& tree, const Node& defaults, const Node& test);

// The same for one of a test's `steps`. The test's input goes only to the first, and its expectations are for
// the last.
const Node& inherit_step(yaml::Tree& tree, const Node& test, std::span<const Node* const> steps,
                         std::size_t index);

} // namespace usbox
