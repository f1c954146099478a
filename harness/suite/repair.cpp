#include "harness/suite/repair.hpp"

#include "harness/text/strings.hpp"
#include "harness/text/utf16.hpp"

#include <algorithm>
#include <array>

#include <utf8proc.h>

namespace usbox {
namespace {

bool is_ascii(std::string_view bytes) {
    return std::ranges::all_of(bytes, [](unsigned char byte) { return byte < 0x80; });
}

bool is_utf8(std::string_view bytes) {
    // Nearly every source is ASCII, which is many times quicker to check.
    if (is_ascii(bytes)) {
        return true;
    }
    while (!bytes.empty()) {
        utf8proc_int32_t code = 0;
        const auto* start = reinterpret_cast<const utf8proc_uint8_t*>(bytes.data());
        const auto size = ::utf8proc_iterate(start, std::ssize(bytes), &code);
        if (size < 0) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
}

void append_character(std::string& text, int code) {
    std::array<utf8proc_uint8_t, 4> encoded{};
    text.append(encoded.begin(), encoded.begin() + ::utf8proc_encode_char(code, encoded.data()));
}

std::string as_utf8(std::string_view bytes) {
    if (const auto order = utf16_order(bytes)) {
        constexpr std::size_t mark_size = 2;
        return utf16_to_utf8(bytes.substr(mark_size), *order).value_or(std::string(bytes));
    }
    std::string text;
    for (const char byte : bytes) {
        append_character(text, static_cast<unsigned char>(byte));
    }
    return text;
}

std::string with_line_feeds(std::string_view bytes) {
    std::string text;
    for (const char byte : bytes) {
        if (byte == '\n' && text.ends_with('\r')) {
            text.pop_back();
        }
        text += byte;
    }
    return text;
}

} // namespace

bool would_change(Repair repair, std::string_view bytes) {
    switch (repair) {
    case Repair::encoding:
        return !is_utf8(bytes);
    case Repair::bom:
        return bytes.starts_with(byte_order_mark);
    case Repair::crlf:
        return bytes.find("\r\n") != std::string_view::npos;
    default:
        return false;
    }
}

std::string repaired(Repair repair, std::string_view bytes) {
    if (!would_change(repair, bytes)) {
        return std::string(bytes);
    }
    switch (repair) {
    case Repair::encoding:
        return as_utf8(bytes);
    case Repair::bom:
        return std::string(bytes.substr(byte_order_mark.size()));
    default:
        return with_line_feeds(bytes);
    }
}

} // namespace usbox
