#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>
#include <utf8proc.h>

namespace usbox {
namespace {

enum class Spelling : std::uint8_t { lines, one_line, odd_spaces_too };

// The first character and its size. The size is at most 1 for ASCII and for a byte that is not UTF-8.
std::pair<std::int32_t, utf8proc_ssize_t> first_character(std::string_view bytes) {
    std::int32_t code = 0;
    const utf8proc_ssize_t length =
        ::utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(bytes.data()), std::ssize(bytes), &code);
    return {code, length};
}

bool is_invisible(std::int32_t code, Spelling spelling) {
    const utf8proc_category_t category = ::utf8proc_category(code);
    const bool noncharacter = (code & 0xfffe) == 0xfffe || (code >= 0xfdd0 && code <= 0xfdef);
    return noncharacter || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP ||
           (category == UTF8PROC_CATEGORY_ZS && spelling == Spelling::odd_spaces_too);
}

std::string escape(std::string_view bytes, Spelling spelling) {
    const auto is_plain = [&](char byte) {
        return (byte >= ' ' && byte <= '~') ||
               (spelling == Spelling::lines && (byte == '\n' || byte == '\t'));
    };
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        auto size = static_cast<std::size_t>(std::ranges::find_if_not(bytes, is_plain) - bytes.begin());
        if (size > 0) {
            text += bytes.substr(0, size);
        } else if (const auto known = std::string_view("\n\t\r").find(bytes.front()); known < 3) {
            text += {'\\', "ntr"[known]};
        } else if (const auto [code, length] = first_character(bytes); length <= 1) {
            text += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
        } else {
            size = static_cast<std::size_t>(length);
            text += is_invisible(code, spelling) ? fmt::format("\\u{{{:04x}}}", code)
                                                 : std::string(bytes.substr(0, size));
        }
        bytes.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return text;
}

struct Shown {
    std::string text;
    std::size_t byte_count = 0; // That it stands for.
};

// The visible text of as many bytes as fit in about `limit`. `take` gives so many bytes.
Shown show_within(std::size_t limit, auto take) {
    for (std::size_t count = limit;;) {
        const std::string_view bytes = take(count);
        std::string text = visible(bytes);
        if (text.size() <= limit || count == 0) {
            return {.text = std::move(text), .byte_count = bytes.size()};
        }
        count = std::min(count, bytes.size()) * limit / text.size();
    }
}

} // namespace

std::string visible(std::string_view bytes) {
    return escape(bytes, Spelling::lines);
}

std::string visible_line(std::string_view bytes) {
    return escape(bytes, Spelling::one_line);
}

std::string spelled_out(std::string_view bytes) {
    return escape(bytes, Spelling::odd_spaces_too);
}

std::string code_point_name(std::string_view bytes) {
    const auto [code, length] = first_character(bytes);
    return length > 1 ? fmt::format("U+{:04X}", code) : visible_line(bytes.substr(0, 1));
}

Fit fit(std::string_view text, std::size_t columns) {
    Fit part;
    while (part.bytes < text.size()) {
        const auto [code, length] = first_character(text.substr(part.bytes));
        const auto width = static_cast<std::size_t>(length > 1 ? ::utf8proc_charwidth(code) : 1);
        if (part.columns + width > columns) {
            break;
        }
        part.bytes += static_cast<std::size_t>(std::max<utf8proc_ssize_t>(length, 1));
        part.columns += width;
    }
    return part;
}

std::string quote(std::string_view bytes, std::size_t limit) {
    const std::size_t end = character_start(bytes, limit);
    return fmt::format("\"{}\"{}", spelled_out(bytes.substr(0, end)), end < bytes.size() ? "..." : "");
}

std::string shell_word(std::string_view bytes) {
    const auto is_plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 ||
               std::string_view("_-+=./,:@%").find(static_cast<char>(byte)) != std::string_view::npos;
    };
    if (!bytes.empty() && std::ranges::all_of(bytes, is_plain)) {
        return std::string(bytes);
    }
    if (visible_line(bytes) == bytes) {
        std::string word = "'";
        for (const char byte : bytes) {
            word += byte == '\'' ? "'\\''" : std::string(1, byte);
        }
        return word + "'";
    }
    std::string word = "$'";
    for (const char byte : bytes) {
        if (is_plain(static_cast<unsigned char>(byte))) {
            word += byte;
        } else {
            word += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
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
    for (int step = 0; step < 3 && offset > 0 && !starts_character(bytes[offset]); ++step) {
        --offset;
    }
    return offset;
}

std::string excerpt(std::string_view bytes, std::size_t limit) {
    return excerpt(bytes, bytes, bytes.size(), limit);
}

std::string excerpt(std::string_view head, std::string_view tail, std::uint64_t size, std::size_t limit) {
    if (size <= limit && head.size() == size) {
        if (std::string whole = visible(head); whole.size() <= limit) {
            return whole;
        }
    }
    const Shown start = show_within(
        limit / 2, [&](std::size_t count) { return head.substr(0, character_start(head, count)); });
    const Shown end = show_within(limit / 2, [&](std::size_t count) {
        return tail.substr(character_start(tail, tail.size() - std::min(tail.size(), count)));
    });
    const std::uint64_t shown = start.byte_count + end.byte_count;
    return fmt::format("{}\n[{} left out]\n{}", start.text, counted(size - std::min(size, shown), "byte"),
                       end.text);
}

std::string shortened(std::string_view text, std::size_t limit) {
    constexpr std::string_view gap = "\n[the middle is left out]\n";
    if (text.size() <= std::max(limit, gap.size())) {
        return std::string(text);
    }
    const std::size_t half = (limit - std::min(limit, gap.size())) / 2;
    std::size_t end_start = text.size() - half;
    while (end_start < text.size() && !starts_character(text[end_start])) {
        ++end_start;
    }
    return fmt::format("{}{}{}", text.substr(0, character_start(text, half)), gap, text.substr(end_start));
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
