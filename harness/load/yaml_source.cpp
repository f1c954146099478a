#include "harness/load/yaml_source.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include <fmt/core.h>
#include <utf8proc.h>

namespace usbox::yaml {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view white_space = " \t\n";

// The stand-in for each of these is `first_stand_in` plus its index.
constexpr std::string_view mishandled = "~lL?%";
constexpr unsigned char first_stand_in = 0xf8;

// YAML 1.1 breaks a line at U+0085, U+2028 and U+2029 and YAML 1.2 does not, so they are ambiguous.
bool is_allowed(std::int32_t code) {
    const bool is_control = code < ' ' || (code >= 0x7f && code < 0xa0);
    const bool is_ambiguous = code == 0x2028 || code == 0x2029;
    const bool is_noncharacter = code == 0xfffe || code == 0xffff;
    return code == '\t' || code == '\n' || !(is_control || is_ambiguous || is_noncharacter);
}

std::string with_line_feeds(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    for (auto end = bytes.find('\r'); end != npos; end = bytes.find('\r')) {
        text.append(bytes.substr(0, end)).append("\n");
        bytes.remove_prefix(end);
        bytes.remove_prefix(bytes.starts_with("\r\n") ? 2 : 1);
    }
    text.append(bytes);
    return text;
}

// Whether a ? between these texts may open an explicit key, as in "? key".
bool may_open_key(std::string_view before, std::string_view after) {
    if (!after.empty() && white_space.find(after.front()) == npos) {
        return false;
    }
    const std::size_t previous = before.find_last_not_of(" \t");
    if (previous == npos) {
        return true;
    }
    const bool is_spaced = previous + 1 < before.size();
    const std::string_view indicators = is_spaced ? "\n[{,-?:" : "\n[{,";
    return indicators.find(before[previous]) != npos;
}

bool needs_stand_in(std::string_view text, std::size_t offset) {
    const auto before = [&] { return text.substr(0, offset); };
    const auto after = [&] { return text.substr(offset + 1); };
    switch (text[offset]) {
    case '~':
        return true;
    // The last letter of null is swapped, since the first may belong to a \n.
    case 'l':
        return before().ends_with("nul") || before().ends_with("Nul");
    case 'L':
        return before().ends_with("NUL");
    case '?':
        return !may_open_key(before(), after());
    case '%':
        return (offset == 0 || before().ends_with('\n')) && !after().starts_with("YAML ") &&
               !after().starts_with("TAG ");
    default:
        return false;
    }
}

// The white space in `written` that follows the last word of `scalar`. Folding changes only white space.
std::string_view space_after(std::string_view scalar, std::string_view written) {
    std::size_t end = written.find('\n');
    for (const char character : scalar) {
        if (white_space.find(character) == npos) {
            end = written.find_first_not_of(white_space, end) + 1;
        }
    }
    const std::string_view rest = written.substr(end);
    return rest.substr(0, rest.find_first_not_of(white_space));
}

} // namespace

Source::Source(std::string_view bytes, Diagnostics& diagnostics) {
    while (bytes.starts_with(byte_order_mark)) {
        bytes.remove_prefix(byte_order_mark.size());
    }
    text_ = with_line_feeds(bytes);
    for (std::size_t offset = 0; offset < text_.size();) {
        if (text_[offset] >= ' ' && text_[offset] <= '~') {
            ++offset;
            continue;
        }
        const std::string_view rest = text().substr(offset);
        std::int32_t code = 0;
        const utf8proc_ssize_t size =
            ::utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(rest.data()), std::ssize(rest), &code);
        if (size < 0) {
            diagnostics.fail(mark_at(offset),
                             fmt::format("the byte {} is not valid here; a suite is UTF-8 text",
                                         visible_line(rest.substr(0, 1))));
        }
        if (!is_allowed(code)) {
            diagnostics.fail(
                mark_at(offset),
                fmt::format("control characters are not allowed; a suite is UTF-8 text, so write "
                            "this one as \\u{:04x} inside double quotes",
                            code));
        }
        offset += static_cast<std::size_t>(size);
    }
}

Mark Source::mark_at(std::size_t offset) {
    offset = std::min(offset, text_.size());
    if (offset < last_offset_) {
        last_offset_ = 0;
        last_mark_ = {};
    }
    for (const char byte : text().substr(last_offset_, offset - last_offset_)) {
        if (byte == '\n') {
            last_mark_ = {.line = last_mark_.line + 1};
        } else if (starts_character(byte)) {
            ++last_mark_.column;
        }
    }
    last_offset_ = offset;
    return last_mark_;
}

std::size_t Source::skip_properties(std::size_t offset) const {
    while (at(offset) == '&' || at(offset) == '!' || at(offset) == '#') {
        const std::string_view ends = at(offset) == '#' ? "\n" : " \t\n,]}";
        offset = text().find_first_not_of(white_space, text().find_first_of(ends, offset));
    }
    return std::min(offset, text_.size());
}

bool Source::properties_come_first(std::size_t offset) const {
    const bool follows_key = at(text().substr(0, offset).find_last_not_of(" \t")) == ':';
    return (at(offset) == '&' || at(offset) == '!') && !follows_key;
}

std::size_t Source::closing_quote(std::size_t offset) const {
    const char opening = at(offset);
    for (++offset; offset < text_.size(); ++offset) {
        const char character = text_[offset];
        const bool escapes_next =
            opening == '"' ? character == '\\' : character == '\'' && at(offset + 1) == '\'';
        if (escapes_next) {
            ++offset;
        } else if (character == opening) {
            return offset;
        }
    }
    return npos;
}

std::size_t Source::end_of_content(std::size_t begin, std::size_t end) const {
    std::string_view lines = text().substr(begin, std::max(begin, end) - begin);
    while (!lines.empty()) {
        const std::size_t line_start = lines.rfind('\n') + 1;
        std::string_view line = lines.substr(line_start);
        line = line.substr(0, std::min(line.find(" #"), line.find("\t#")));
        const std::size_t last = line.find_last_not_of(white_space);
        if (last != npos && !line.starts_with('#')) {
            return begin + line_start + last + 1;
        }
        lines = lines.substr(0, std::max<std::size_t>(line_start, 1) - 1);
    }
    return begin;
}

std::string with_stand_ins(std::string_view text) {
    std::string swapped(text);
    for (std::size_t offset = 0; offset < text.size(); ++offset) {
        if (needs_stand_in(text, offset)) {
            swapped[offset] = static_cast<char>(first_stand_in + mishandled.find(text[offset]));
        }
    }
    return swapped;
}

std::string restore_scalar(std::string_view scalar) {
    std::string text;
    text.reserve(scalar.size());
    int bytes_owed = 0; // By the character that is under way.
    for (const char character : scalar) {
        const auto byte = static_cast<unsigned char>(character);
        if (byte >= first_stand_in) {
            text += mishandled[byte - first_stand_in];
        } else if (starts_character(character)) {
            bytes_owed = std::countl_one(byte) - 1;
            text += character;
        } else if (bytes_owed > 0) {
            --bytes_owed;
            text += character;
        } else {
            // yaml-cpp turns the escapes \N and \_ into Latin-1.
            text += {'\xc2', character};
        }
    }
    return text;
}

std::string mend_folded(std::string scalar, std::string_view written) {
    const std::size_t last_word = scalar.find_last_not_of(white_space);
    if (last_word == npos) {
        return scalar;
    }
    const std::string_view header = written.substr(0, written.find_first_of(" \t\n#"));
    const std::string_view space = space_after(scalar, written);
    const std::string folded_in = std::string(space.substr(0, space.find('\n'))) + " ";
    if (scalar.substr(last_word + 1) == folded_in) {
        scalar.pop_back();
        scalar += header.find('-') == npos ? "\n" : "";
    }
    const bool lacks_line_feed =
        std::ranges::count(scalar.substr(last_word), '\n') < std::ranges::count(space, '\n');
    if (header.find('+') != npos && lacks_line_feed) {
        scalar += '\n';
    }
    return scalar;
}

} // namespace usbox::yaml
