#pragma once

// The ways to write a text as a YAML value.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace usbox::yaml {

// On one line, and right in any place. Nothing unless the text is UTF-8.
std::optional<std::string> double_quoted(std::string_view text);

// The next three give nothing for a text that would not be read back from that style.
std::optional<std::string> single_quoted(std::string_view text);
std::optional<std::string> plain(std::string_view text);

struct LiteralBlock {
    std::string header; // Such as "|" or "|2-".
    std::string lines;  // Each starts with a line feed.
};
// For the value of a key in column `key_column`. Its lines start `step` columns further in.
std::optional<LiteralBlock> literal_block(std::string_view text, std::size_t key_column, std::size_t step);

} // namespace usbox::yaml
