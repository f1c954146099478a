#pragma once

// Tests that call a function of the program's. docs/calls.md has the whole design.

#include <optional>
#include <string>

namespace usbox {

// One item of an entry's `calls`. A driver is given `setup` and `expression`, and never anything else.
struct Call {
    std::string setup;
    std::string expression;
    std::optional<std::string> returns; // An expression, as the suite has it.
    std::optional<std::string> raises;
    std::optional<std::string> prints;

    // These are settled before any test runs.
    std::optional<std::string> value; // That it must return, encoded as compare/value.hpp says.
    std::string fault;                // Why nothing can be expected of it, as visible text.
    bool is_probe = false;            // Any reply will do, and the result's details keep it.
};

} // namespace usbox
