#pragma once

// Keeps a spreadsheet from taking a CSV cell's text for a formula, by an apostrophe before each =, +, - or @
// that could start one: at the start of the text, and after a semicolon, at which Excel may split it whatever
// the quotes say. An apostrophe that is there already gets another, so that the text can be had back.
// reports/html/script/tables.js does the same.

#include <string>
#include <string_view>

namespace usbox {

std::string guard_formulas(std::string_view text);
std::string unguard_formulas(std::string_view text);

} // namespace usbox
