#pragma once

// The pieces that everything on the terminal is made of. Each takes visible text.

#include "harness/model/verdict.hpp"

#include <string>

namespace usbox {

struct TerminalStyle {
    bool interactive = false; // A progress bar stands in for the lines of passing tests.
    bool colour = false;
    std::size_t width = SIZE_MAX; // A pipe's lines are never broken.
};

enum class Colour : std::uint8_t { green, red, magenta, yellow, cyan };

// As wide as a heading.
inline constexpr std::string_view margin = "         ";

std::string coloured(const TerminalStyle& style, Colour colour, std::string_view text);
// A word in the left margin.
std::string heading(const TerminalStyle& style, Colour colour, std::string_view word);
// PASS, FAIL, ERROR or SKIP.
std::string heading(const TerminalStyle& style, Status status);
// One line to follow a heading or the margin, broken at spaces where it is too wide, and closed.
std::string wrapped(const TerminalStyle& style, std::string_view line);
// A heading and its line.
std::string item(const TerminalStyle& style, Colour colour, std::string_view word, std::string_view line);
// Both ends of a text, set off beneath a line.
std::string block(const TerminalStyle& style, std::string_view title, std::string_view text);

// With spaces after it, up to so many columns.
std::string padded(std::string_view text, std::size_t columns);
// With "..." for what goes past so many columns.
std::string clipped(std::string_view text, std::size_t columns);

} // namespace usbox
