#include "harness/load/yaml_splice.hpp"

#include "harness/load/yaml_scalar.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

namespace usbox::yaml {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t usual_step = 2;

bool is_white(char character) {
    return character == ' ' || character == '\t' || character == '\n';
}

std::size_t end_of_line(std::string_view text, std::size_t offset) {
    return std::min(text.find('\n', offset), text.size());
}

std::size_t indentation_of(std::string_view line) {
    return std::min(line.find_first_not_of(' '), line.size());
}

// A value as the file has it.
struct Written {
    char style = '\0'; // Its opening quote, | or >. NUL if it is plain.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::string_view remark;       // Of a block: what follows the header on its line.
    std::size_t step = usual_step; // Of a block: how much further in its lines are than its key.
};

// Folding changes only white space, so a plain value ends where its other characters run out.
std::size_t end_of_plain(std::string_view text, std::size_t begin, std::string_view value) {
    std::size_t end = begin;
    for (const char character : value) {
        if (!is_white(character)) {
            end = text.find_first_not_of(" \t\n", end) + 1;
        }
    }
    return end;
}

Written find_block(std::string_view text, std::size_t begin, std::optional<std::size_t> key_column) {
    const std::size_t header_end = std::min(text.find_first_of(" \t\n#", begin), text.size());
    const std::string_view header = text.substr(begin, header_end - begin);
    const std::size_t outer = key_column.value_or(indentation_of(text.substr(text.rfind('\n', begin) + 1)));
    Written block{.style = text[begin], .begin = begin, .end = end_of_line(text, begin)};
    block.remark = text.substr(header_end, block.end - header_end);

    std::optional<std::size_t> inner;
    if (const std::size_t digit = header.find_first_of("123456789"); digit != npos) {
        inner = outer + static_cast<std::size_t>(header[digit] - '0');
    }
    for (std::size_t start = block.end + 1; start < text.size(); start = end_of_line(text, start) + 1) {
        const std::string_view line = text.substr(start, end_of_line(text, start) - start);
        const std::size_t indentation = indentation_of(line);
        const bool is_blank = indentation == line.size() && (!inner || indentation <= *inner);
        if (is_blank) {
            continue;
        }
        if (indentation < inner.value_or(outer + 1)) {
            break;
        }
        inner = inner.value_or(indentation);
        block.end = start + line.size();
    }
    block.step = inner.value_or(outer + usual_step) - outer;
    return block;
}

Written find_written(const Source& source, const Node& value, ValuePlace place) {
    if (value.blank) {
        return {.begin = place.offset, .end = place.offset};
    }
    const std::size_t begin = source.skip_properties(place.offset);
    const char first = source.at(begin);
    if (first == '"' || first == '\'') {
        return {.style = first, .begin = begin, .end = source.closing_quote(begin) + 1};
    }
    if (first == '|' || first == '>') {
        return find_block(source.text(), begin, place.key_column);
    }
    return {.begin = begin, .end = end_of_plain(source.text(), begin, value.text)};
}

// Whether a block that ends at `offset` would take in a later line, such as a comment that is further in.
bool would_run_on(std::string_view text, std::size_t offset, std::size_t indentation) {
    for (std::size_t start = offset + 1; start < text.size(); start = end_of_line(text, start) + 1) {
        const std::string_view line = text.substr(start, end_of_line(text, start) - start);
        if (indentation_of(line) < line.size()) {
            return indentation_of(line) >= indentation || line[indentation_of(line)] == '\t';
        }
        if (line.size() > indentation) {
            return true;
        }
    }
    return false;
}

std::optional<Splice> as_block(std::string_view source, const Written& old, std::size_t key_column,
                               std::string_view text) {
    const bool was_block = old.style == '|' || old.style == '>';
    const bool has_several_lines = trim(text).find('\n') != npos;
    const std::size_t end = end_of_line(source, old.end);
    if ((!was_block && !has_several_lines) || would_run_on(source, end, key_column + old.step)) {
        return std::nullopt;
    }
    const std::optional<LiteralBlock> block = literal_block(text, key_column, old.step);
    if (!block) {
        return std::nullopt;
    }
    const std::string_view remark = was_block ? old.remark : source.substr(old.end, end - old.end);
    Splice splice{.begin = old.begin, .end = end, .text = block->header};
    splice.text.append(remark).append(block->lines);
    if (end == source.size()) {
        splice.text += '\n';
    }
    return splice;
}

std::optional<Splice> on_one_line(const Written& old, std::string_view text) {
    std::optional<std::string> written;
    if (old.style == '\'') {
        written = single_quoted(text);
    } else if (old.style == '\0') {
        written = plain(text);
    }
    if (!written) {
        written = double_quoted(text);
    }
    if (!written) {
        return std::nullopt;
    }
    return Splice{.begin = old.begin, .end = old.end, .text = written->append(old.remark)};
}

// The line break at or after `offset`, or else the file's first.
std::string_view line_break_near(std::string_view bytes, std::size_t offset) {
    std::size_t at = bytes.find_first_of("\r\n", offset);
    if (at == npos) {
        at = bytes.find_first_of("\r\n");
    }
    if (at == npos) {
        return "\n";
    }
    return bytes.substr(at, bytes.substr(at).starts_with("\r\n") ? 2 : 1);
}

} // namespace

std::optional<Splice> splice_for(const Source& source, const Node& value, ValuePlace place,
                                 std::string_view text) {
    const Written old = find_written(source, value, place);
    std::optional<Splice> splice;
    if (place.key_column) {
        splice = as_block(source.text(), old, *place.key_column, text);
    }
    if (!splice) {
        splice = on_one_line(old, text);
    }
    if (splice && value.blank) {
        splice->text.insert(0, " ");
    }
    return splice;
}

std::string with_splices(std::string_view bytes, std::span<const Splice> splices) {
    std::size_t in_bytes = 0;
    while (bytes.substr(in_bytes).starts_with(byte_order_mark)) {
        in_bytes += byte_order_mark.size();
    }
    std::size_t in_text = 0;
    const auto advance_to = [&](std::size_t offset) {
        for (; in_text < offset && in_bytes < bytes.size(); ++in_text) {
            in_bytes += bytes.substr(in_bytes).starts_with("\r\n") ? 2U : 1U;
        }
        return in_bytes;
    };

    std::string result;
    std::size_t copied = 0;
    for (const Splice& splice : splices) {
        result += bytes.substr(copied, advance_to(splice.begin) - copied);
        const bool has_lines = splice.text.find('\n') != npos;
        const std::string_view line_break = has_lines ? line_break_near(bytes, in_bytes) : "";
        for (const char character : splice.text) {
            result += character == '\n' ? line_break : std::string_view(&character, 1);
        }
        copied = advance_to(splice.end);
    }
    return result.append(bytes.substr(copied));
}

} // namespace usbox::yaml
