#include "harness/text/clean_text.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox {
namespace {

constexpr std::string_view crlf = "\r\n";

bool may_be_in_text(char byte) {
    const bool is_control = static_cast<unsigned char>(byte) < ' ';
    const bool is_white_space = byte >= '\t' && byte <= '\r';
    return !is_control || is_white_space || byte == '\x1b';
}

// Files of these formats may hold no control byte, though each of their bytes matters.
bool starts_as_binary(std::string_view bytes) {
    const bool is_netpbm = bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '4' && bytes[1] <= '7' &&
                           trim(bytes.substr(2, 1)).empty();
    const auto is_ascii = [](char byte) { return static_cast<unsigned char>(byte) < 0x80; };
    return bytes.starts_with("%PDF-") || (is_netpbm && !std::ranges::all_of(bytes, is_ascii));
}

} // namespace

std::optional<std::string> clean_text(std::string_view bytes) {
    const bool has_mark = bytes.starts_with(byte_order_mark);
    const bool is_clean = !has_mark && bytes.find(crlf) == std::string_view::npos;
    if (is_clean || starts_as_binary(bytes) || !std::ranges::all_of(bytes, may_be_in_text)) {
        return std::nullopt;
    }
    if (has_mark) {
        bytes.remove_prefix(byte_order_mark.size());
    }
    std::string clean;
    clean.reserve(bytes.size());
    for (auto end = bytes.find(crlf); end != std::string_view::npos; end = bytes.find(crlf)) {
        clean += bytes.substr(0, end);
        bytes.remove_prefix(end + 1);
    }
    return clean += bytes;
}

bool is_utf16_text(std::string_view bytes) {
    constexpr std::size_t telling_size = 6;
    const bool is_little_endian = bytes.starts_with("\xff\xfe");
    if (bytes.size() < telling_size || bytes.size() % 2 != 0 ||
        (!is_little_endian && !bytes.starts_with("\xfe\xff"))) {
        return false;
    }
    const std::size_t low = is_little_endian ? 0 : 1;
    const auto is_plain = [&](std::size_t unit) {
        return may_be_in_text(bytes[unit + low]) && bytes[unit + 1 - low] == '\0';
    };
    return is_plain(2) && is_plain(4);
}

bool may_need_cleaning(std::string_view bytes) {
    return bytes.find(crlf) != std::string_view::npos ||
           bytes.find(byte_order_mark) != std::string_view::npos;
}

} // namespace usbox
