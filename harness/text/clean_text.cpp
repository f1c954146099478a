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

} // namespace

std::optional<std::string> clean_text(std::string_view bytes) {
    const bool has_mark = bytes.starts_with(byte_order_mark);
    const bool is_clean = !has_mark && bytes.find(crlf) == std::string_view::npos;
    if (is_clean || !std::ranges::all_of(bytes, may_be_in_text)) {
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

bool may_need_cleaning(std::string_view bytes) {
    return bytes.find(crlf) != std::string_view::npos ||
           bytes.find(byte_order_mark) != std::string_view::npos;
}

} // namespace usbox
