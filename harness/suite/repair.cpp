#include "harness/suite/repair.hpp"

#include "harness/text/strings.hpp"

#include <array>

#include <utf8proc.h>

namespace usbox {
namespace {

bool is_utf8(std::string_view bytes) {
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

std::string from_utf16(std::string_view bytes) {
    const std::size_t high_byte = bytes.front() == '\xfe' ? 0 : 1;
    std::string text;
    int lead = 0;
    for (std::size_t at = 2; at + 1 < bytes.size(); at += 2) {
        const int unit = static_cast<unsigned char>(bytes[at + high_byte]) * 256 +
                         static_cast<unsigned char>(bytes[at + 1 - high_byte]);
        if (unit >= 0xd800 && unit < 0xdc00) {
            lead = unit - 0xd800;
        } else if (unit >= 0xdc00 && unit < 0xe000) {
            append_character(text, 0x10000 + lead * 0x400 + unit - 0xdc00);
        } else {
            append_character(text, unit);
        }
    }
    return text;
}

std::string as_utf8(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
        return from_utf16(bytes);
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
