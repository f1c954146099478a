#include "harness/load/yaml_scalar.hpp"

#include "harness/load/yaml.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/core.h>
#include <utf8proc.h>

namespace usbox::yaml {
namespace {

// Whether `document` is a map that has just `text` under the key k.
bool reads_back(const std::string& document, std::string_view text) {
    try {
        Diagnostics diagnostics("", document);
        Tree tree;
        const Node& root = tree.parse(document, diagnostics);
        const Node* value = root.find("k");
        return diagnostics.count() == 0 && root.members.size() == 1 && value != nullptr &&
               value->kind == Node::Kind::text && value->text == text;
    } catch (const InputError&) {
        return false;
    }
}

// Whether a reader would see each character for what it is.
bool is_legible(std::string_view text) {
    return visible(text) == text;
}

std::optional<std::string> if_it_reads_back(std::string written, std::string_view text) {
    const bool is_one_line = text.find('\n') == std::string_view::npos;
    if (is_one_line && is_legible(text) && reads_back(fmt::format("{{k: {}}}\n", written), text)) {
        return written;
    }
    return std::nullopt;
}

void append_escaped(std::string& written, std::string_view character, std::int32_t code) {
    constexpr std::string_view special = "\"\\\n\r\t";
    constexpr std::string_view letters = "\"\\nrt";
    const bool is_ambiguous_break = code == 0x2028 || code == 0x2029;
    if (const std::size_t place = special.find(character); place != std::string_view::npos) {
        written += {'\\', letters[place]};
    } else if (is_legible(character) && !is_ambiguous_break) {
        written += character;
    } else if (code <= 0xffff) {
        written += fmt::format("\\u{:04x}", code);
    } else {
        written += fmt::format("\\U{:08x}", code);
    }
}

} // namespace

std::optional<std::string> double_quoted(std::string_view text) {
    std::string written = "\"";
    while (!text.empty()) {
        std::int32_t code = 0;
        const utf8proc_ssize_t size =
            ::utf8proc_iterate(reinterpret_cast<const std::uint8_t*>(text.data()), std::ssize(text), &code);
        if (size < 0) {
            return std::nullopt;
        }
        append_escaped(written, text.substr(0, static_cast<std::size_t>(size)), code);
        text.remove_prefix(static_cast<std::size_t>(size));
    }
    return written + '"';
}

std::optional<std::string> single_quoted(std::string_view text) {
    std::string written = "'";
    for (const char character : text) {
        written.append(character == '\'' ? 2 : 1, character);
    }
    return if_it_reads_back(written + '\'', text);
}

std::optional<std::string> plain(std::string_view text) {
    // A block map reads some texts otherwise than a flow map does.
    if (text.empty() || !reads_back(fmt::format("k: {}\n", text), text)) {
        return std::nullopt;
    }
    return if_it_reads_back(std::string(text), text);
}

std::optional<LiteralBlock> literal_block(std::string_view text, std::size_t key_column, std::size_t step) {
    // Blank lines at its end would take in those that follow it in the file.
    if (trim(text).empty() || text.ends_with("\n\n") || !is_legible(text)) {
        return std::nullopt;
    }
    const bool hides_its_indentation = text.find_first_of(" \t") == text.find_first_not_of('\n');
    LiteralBlock block{.header = "|"};
    if (hides_its_indentation) {
        block.header += std::to_string(step);
    }
    if (!text.ends_with('\n')) {
        block.header += '-';
    }
    for (std::string_view rest = text; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        block.lines.append("\n").append(line.empty() ? 0 : key_column + step, ' ').append(line);
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    }
    if (!reads_back(fmt::format("{:{}}k: {}{}\n", "", key_column, block.header, block.lines), text)) {
        return std::nullopt;
    }
    return block;
}

} // namespace usbox::yaml
