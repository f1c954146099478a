#include "harness/model/text.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <utf8proc.h>

namespace usbox {
namespace {

bool is_invisible(std::int32_t code) {
    const utf8proc_category_t category = ::utf8proc_category(code);
    const bool noncharacter = (code & 0xfffe) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
    return noncharacter || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
}

std::string escape(std::string_view bytes, bool one_line) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const auto first = static_cast<unsigned char>(bytes.front());
        std::int32_t code = 0;
        utf8proc_ssize_t length = 1;
        if ((first >= ' ' && first <= '~') || (!one_line && (first == '\n' || first == '\t'))) {
            text += bytes.front();
        } else if (const auto known = std::string_view("\n\t\r").find(bytes.front()); known < 3) {
            text += {'\\', "ntr"[known]};
        } else if (length = ::utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                               std::ssize(bytes), &code);
                   length <= 1) {
            length = 1;
            text += fmt::format("\\x{:02x}", first);
        } else if (is_invisible(code)) {
            text += fmt::format("\\u{{{:04x}}}", code);
        } else {
            text += bytes.substr(0, static_cast<std::size_t>(length));
        }
        bytes.remove_prefix(static_cast<std::size_t>(length));
    }
    return text;
}

} // namespace

std::string visible(std::string_view bytes) {
    return escape(bytes, false);
}

std::string visible_line(std::string_view bytes) {
    return escape(bytes, true);
}

std::string quote(std::string_view bytes, std::size_t limit) {
    const std::size_t end = character_start(bytes, limit);
    return fmt::format("\"{}\"{}", visible_line(bytes.substr(0, end)), end < bytes.size() ? "..." : "");
}

std::string shell_word(std::string_view bytes) {
    const auto is_plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 ||
               std::string_view("_-+=./,:@%").find(static_cast<char>(byte)) != std::string_view::npos;
    };
    if (!bytes.empty() && std::ranges::all_of(bytes, is_plain)) {
        return std::string(bytes);
    }
    const bool printable = visible_line(bytes) == bytes;
    std::string word = printable ? "'" : "$'";
    for (const char byte : bytes) {
        if (printable) {
            word += byte == '\'' ? std::string("'\\''") : std::string(1, byte);
        } else {
            word += is_plain(static_cast<unsigned char>(byte))
                        ? std::string(1, byte)
                        : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
        }
    }
    return word + "'";
}

std::string headline(std::string_view bytes) {
    constexpr std::size_t limit = 240;
    bytes = trim(bytes);
    std::string line(bytes.substr(0, character_start(bytes, limit)));
    std::ranges::replace_if(line, [](char character) { return character == '\n' || character == '\t'; }, ' ');
    line.erase(
        std::ranges::unique(line, [](char left, char right) { return left == ' ' && right == ' '; }).begin(),
        line.end());
    return visible(line) + (bytes.size() > limit ? "..." : "");
}

std::size_t character_start(std::string_view bytes, std::size_t offset) {
    if (offset >= bytes.size()) {
        return bytes.size();
    }
    const auto continues = [&](std::size_t at) {
        return (static_cast<unsigned char>(bytes[at]) & 0xc0) == 0x80;
    };
    for (int step = 0; step < 3 && offset > 0 && continues(offset); ++step) {
        --offset;
    }
    return offset;
}

std::string excerpt(std::string_view bytes, std::size_t limit) {
    return excerpt(bytes, bytes, bytes.size(), limit);
}

std::string excerpt(std::string_view head, std::string_view tail, std::uint64_t size, std::size_t limit) {
    if (size <= limit && head.size() == size) {
        return visible(head);
    }
    head = head.substr(0, character_start(head, limit / 2));
    tail = tail.substr(character_start(tail, tail.size() - std::min(tail.size(), limit / 2)));
    const std::uint64_t shown = head.size() + tail.size();
    return fmt::format("{}\n[{} left out]\n{}", visible(head), counted(size - std::min(size, shown), "byte"),
                       visible(tail));
}

std::string ascii_lower(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char character) { return ascii_lower(character); });
    return lower;
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string indented(std::string_view text, std::string_view prefix) {
    std::string lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        lines.append(prefix).append(line).append("\n");
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

std::string counted(std::uint64_t count, std::string_view singular, std::string_view plural) {
    if (count != 1 && !plural.empty()) {
        return fmt::format("{} {}", count, plural);
    }
    return fmt::format("{} {}{}", count, singular, count == 1 ? "" : "s");
}

} // namespace usbox
