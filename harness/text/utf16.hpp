#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>

namespace usbox {

// The byte order that a UTF-16 byte order mark announces, if the bytes start with one.
std::optional<std::endian> utf16_order(std::string_view bytes);

// The same text in UTF-8, with any byte order mark kept. Nothing if the bytes are not UTF-16.
std::optional<std::string> utf16_to_utf8(std::string_view bytes, std::endian order);
std::string utf8_to_utf16(std::string_view bytes, std::endian order);

} // namespace usbox
