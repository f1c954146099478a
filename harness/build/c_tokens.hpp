#pragma once

// Splits C or C++ into tokens, without preprocessing it. Pure.

#include <string_view>
#include <vector>

namespace usbox {

// Views of `code`, without comments. A name, a number, a literal, `::`, `->` and a whole directive are one
// token each, and so is any other character.
std::vector<std::string_view> c_tokens(std::string_view code);

// An identifier or a keyword.
bool is_name_token(std::string_view token);

} // namespace usbox
