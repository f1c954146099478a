#pragma once

// Makes arbitrary bytes safe and short enough to show.

#include <cstdint>
#include <string>
#include <string_view>

namespace usbox {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// Valid UTF-8 that XML can hold and that cannot drive a terminal. Control characters, invalid bytes,
// noncharacters and invisible formatting become text such as \x1b or \u{202e}. Tabs and line feeds stay.
std::string visible(std::string_view bytes);
// The same on one line, with \n and \t spelled out.
std::string visible_line(std::string_view bytes);
// The same, with every kind of space but the plain one spelled out too.
std::string spelled_out(std::string_view bytes);
// Of the first character: "U+2019", or "\x00".
std::string code_point_name(std::string_view bytes);
// `spelled_out` in double quotes, cut to about `limit` bytes.
std::string quote(std::string_view bytes, std::size_t limit = 200);

// Visible text that a shell reads as one word of exactly these bytes.
std::string shell_word(std::string_view bytes);
// The start of a message, with each run of white space as one space, as visible text.
std::string headline(std::string_view bytes);

// The longest start of a visible line that a terminal shows in so many columns.
struct Fit {
    std::size_t bytes = 0;
    std::size_t columns = 0;
};
Fit fit(std::string_view text, std::size_t columns = SIZE_MAX);

// False for the later bytes of a UTF-8 sequence.
constexpr bool starts_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0) != 0x80;
}
// The nearest position at or before `offset` that does not split a UTF-8 sequence.
std::size_t character_start(std::string_view bytes, std::size_t offset);
// About `limit` bytes of visible text at most: the head and the tail, and how much lay between.
std::string excerpt(std::string_view bytes, std::size_t limit);
// The same for a stream of `size` bytes of which only the two ends were kept.
std::string excerpt(std::string_view head, std::string_view tail, std::uint64_t size, std::size_t limit);
// The two ends of a text that is visible already, and may be an excerpt.
std::string shortened(std::string_view text, std::size_t limit);

constexpr char ascii_lower(char character) {
    return character >= 'A' && character <= 'Z' ? static_cast<char>(character - 'A' + 'a') : character;
}
std::string ascii_lower(std::string_view text);
std::string_view trim(std::string_view text);
// Each line after `prefix`, and closed by a line feed.
std::string indented(std::string_view text, std::string_view prefix);
// "1 test", "2 tests"
std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural = {});

} // namespace usbox
