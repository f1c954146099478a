#include "harness/load/yaml_checks.hpp"

#include "harness/load/yaml_errors.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

namespace usbox::yaml {
namespace {

constexpr std::size_t npos = std::string_view::npos;

bool is_anchor_character(unsigned char character) {
    return std::isalnum(character) != 0 || character == '-' || character == '_';
}

} // namespace

void Checks::fail(std::size_t offset, std::string_view problem) {
    const Mark mark = source_.mark_at(offset);
    std::string_view cause = likely_cause(diagnostics_.line(mark.line));
    // Such a line is no key but text, which runs on into the next line and fails there.
    if (cause.empty() && mark.line > 0 && diagnostics_.line(mark.line - 1).find(":\u00a0") != npos) {
        cause = "; the line above has a no-break space after its colon";
    }
    diagnostics_.fail(mark, fmt::format("{}{}", problem, cause));
}

// yaml-cpp takes the start of "&>log make" for an anchor.
void Checks::check_anchor(std::size_t offset, std::string_view name) {
    if (!std::ranges::all_of(name, is_anchor_character)) {
        fail(offset, "an anchor's name has only letters, digits, - and _; put quotes around a "
                     "value that starts with &");
    }
}

// yaml-cpp makes up a blank for what is missing in "[a,,b]", in ": b", and after a key with no colon.
void Checks::check_may_be_blank(const Collection* parent, std::size_t offset) {
    if (parent == nullptr) {
        return;
    }
    if (parent->awaits_key()) {
        fail(offset,
             "expected a key and its colon on one line; put quotes around a key that is empty or a sign");
    }
    if (!parent->is_map && !parent->is_block) {
        fail(offset, "expected a value; put quotes around one that is empty or a comma");
    }
    if (parent->awaits_block_value() && offset == parent->key_offset) {
        fail(offset, "expected a colon and a space after this key");
    }
}

// yaml-cpp takes a key with no colon for the value of a blank key above it.
void Checks::check_indented(const Collection* parent, std::size_t offset, std::size_t column) {
    if (parent == nullptr || !parent->awaits_block_value() || column > parent->key_column) {
        return;
    }
    const std::size_t previous = source_.text().find_last_not_of(' ', offset - 1);
    if (source_.at(previous) == '\n') {
        fail(offset, "expected a colon and a space after this key; a value would be indented further");
    }
}

// yaml-cpp measures indentation from an anchor that comes first, and so may end the text too early.
void Checks::check_block_text(std::size_t offset, std::size_t start, const std::string& value) {
    const bool states_indentation = source_.text().substr(start, 3).find_first_of("123456789") != npos;
    const bool is_empty = value.find_first_not_of('\n') == npos;
    if ((states_indentation || is_empty) && source_.properties_come_first(offset)) {
        fail(offset, "put this text in double quotes, or indent it further than its anchor, with no "
                     "number after the | or >");
    }
}

// yaml-cpp gives the tag "?" to plain text, and "!" both to quoted text and for a ! that was written.
void Checks::check_tag(Mark place, std::size_t offset, const std::string& tag) {
    if (tag == "?" || tag == "tag:yaml.org,2002:str") {
        return;
    }
    const std::string_view properties =
        source_.text().substr(offset, source_.skip_properties(offset) - offset);
    if (tag != "!" || properties.substr(0, properties.find('#')).find('!') != npos) {
        diagnostics_.error(place,
                           "YAML tags are not supported; put quotes around a value that starts with !");
    }
}

} // namespace usbox::yaml
