#pragma once

// The pieces that everything on the terminal is made of.

#include "harness/model/verdict.hpp"

#include <string>

namespace usbox {

struct TerminalStyle {
    bool interactive = false; // A progress bar stands in for the lines of passing tests.
    bool colour = false;
    std::size_t width = 80;
};

enum class Colour : std::uint8_t { green, red, magenta, yellow, cyan };

// A word in the left margin.
std::string heading(const TerminalStyle& style, Colour colour, std::string_view word);
// PASS, FAIL, ERROR or SKIP.
std::string heading(const TerminalStyle& style, Status status);
// Both ends of a text, set off beneath a line.
std::string block(std::string_view title, const std::string& text);

} // namespace usbox
