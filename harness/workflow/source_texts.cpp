#include "harness/workflow/source_texts.hpp"

#include "harness/os/file.hpp"
#include "harness/text/strings.hpp"
#include "harness/text/utf16.hpp"
#include "reports/review_items.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// `line` ends with its line feed, if it has one.
std::string visible_source_line(std::string_view line) {
    if (line.ends_with("\r\n")) {
        line.remove_suffix(2);
        return visible(line) + '\n';
    }
    return visible(line);
}

// Whole lines, unless the very first is too long.
std::string leading_lines(std::string_view bytes, std::size_t limit) {
    constexpr std::size_t longest_escape = 4; // For each byte, as in \xe9.
    std::string text;
    while (!bytes.empty()) {
        const std::string_view start = bytes.substr(0, limit + 2);
        const std::string_view line = start.substr(0, std::min(start.find('\n'), limit + 1) + 1);
        const std::string shown = visible_source_line(line);
        if (text.size() + shown.size() > limit) {
            break;
        }
        text += shown;
        bytes.remove_prefix(line.size());
    }
    if (bytes.empty()) {
        return text;
    }
    if (text.empty() && limit >= longest_escape) {
        const std::size_t size = character_start(bytes, limit / longest_escape);
        text = visible(bytes.substr(0, size)) + '\n';
        bytes.remove_prefix(size);
    }
    return fmt::format("{}[{} left out]", text, counted(bytes.size(), "byte"));
}

void attach_texts(const FileSources& sources, std::size_t room, Evidence& evidence) {
    for (const std::size_t index : files_worth_reading(evidence.files, evidence.findings)) {
        const auto source = sources.find(index);
        if (source == sources.end()) {
            continue;
        }
        std::string& text = evidence.files[index].text;
        try {
            text = source_text(os::Contents::of(source->second).bytes(), std::min(room, file_text_size));
        } catch (const std::system_error&) {
            text = "[it could not be read]";
        }
        room -= std::min(room, text.size());
    }
}

} // namespace

std::string source_text(std::string_view bytes, std::size_t limit) {
    // UTF-16 has at most two bytes for each of UTF-8's, and a larger file would be cut short anyway.
    std::optional<std::string> decoded;
    if (const auto order = utf16_order(bytes); order && bytes.size() <= 2 * file_text_size) {
        decoded = utf16_to_utf8(bytes, *order);
    }
    std::string_view text = decoded ? std::string_view(*decoded) : bytes;
    if (text.starts_with(byte_order_mark)) {
        text.remove_prefix(byte_order_mark.size());
    }
    if (text.empty()) {
        return "[an empty file]";
    }
    if (text.substr(0, file_text_size).find('\0') != std::string_view::npos) {
        return "[not a text file]";
    }
    return leading_lines(text, limit);
}

void attach_source_texts(std::span<const FileSources> sources, std::span<Evidence> evidence) {
    for (std::size_t index = 0; index < evidence.size(); ++index) {
        const std::size_t room = std::min(submission_text_size, class_text_size / evidence.size());
        attach_texts(sources[index], room, evidence[index]);
    }
}

void attach_example_texts(const Submission& example, Evidence& evidence) {
    FileSources sources;
    for (const Materials& materials : example.programs) {
        for (const Placement& file : materials.files) {
            if (file.kind != Placement::Kind::folder) {
                sources.emplace(evidence.files.size(), file.source);
                evidence.files.push_back(
                    {.path = visible_line(file.name.native()), .fate = SubmittedFile::Fate::used});
            }
        }
    }
    attach_texts(sources, submission_text_size, evidence);
}

} // namespace usbox
