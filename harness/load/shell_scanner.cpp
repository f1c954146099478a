#include "harness/load/shell_scanner.hpp"

#include <utility>
#include <variant>

#include <fmt/core.h>

namespace usbox {
namespace {

class Scanner {
public:
    Scanner() { script_.commands.emplace_back(); }

    void add(Slot slot) {
        const std::string value = fmt::format("${{{}}}", shell_variable(slot));
        if (slot == Slot::sources) {
            script_.uses_arguments = true;
        }
        if (is_inside('#')) {
            return;
        }
        if (is_inside('\'')) {
            extend_word(fmt::format("'\"{}\"'", value));
        } else if (is_inside('"') || script_.has_here_document) {
            extend_word(value);
        } else {
            extend_word(fmt::format("\"{}\"", value));
        }
    }

    void add(char character) {
        if (is_inside('#') && character == '\n') {
            open_.pop_back();
        } else if (character == '#' && !in_word_) {
            open_ += '#';
        }
        const bool is_bare = open_.empty() && !escaped_;
        if (is_inside('#') || (is_bare && (character == ' ' || character == '\t'))) {
            add_between_words(character);
        } else if (is_bare && ends_command(character)) {
            script_.commands.emplace_back();
            add_between_words(character);
        } else {
            if (!std::exchange(escaped_, false)) {
                track_nesting(character);
            }
            extend_word({&character, 1});
        }
    }

    ScannedScript finish() && {
        std::erase_if(script_.commands, [](const ScannedScript::Command& words) { return words.empty(); });
        return std::move(script_);
    }

private:
    [[nodiscard]] bool is_inside(char opening) const { return open_.ends_with(opening); }
    [[nodiscard]] bool follows(std::string_view text) const { return script_.text.ends_with(text); }

    [[nodiscard]] bool ends_command(char character) const {
        if (character == '&' || character == '|') {
            return !follows("<") && !follows(">");
        }
        return character == '\n' || character == ';';
    }

    void add_between_words(char character) {
        in_word_ = false;
        script_.text += character;
    }

    void extend_word(std::string_view more) {
        ScannedScript::Command& command = script_.commands.back();
        if (!in_word_) {
            in_word_ = true;
            command.push_back({.begin = script_.text.size()});
        }
        script_.text += more;
        command.back().end = script_.text.size();
    }

    void track_nesting(char character) {
        const bool closes = character == ')' ? is_inside('(') : character != '(' && is_inside(character);
        if (closes) {
            open_.pop_back();
            return;
        }
        if (is_inside('\'')) {
            return;
        }
        const bool is_quoted = is_inside('"');
        escaped_ = character == '\\';
        if (!is_quoted && character == '<' && follows("<")) {
            script_.has_here_document = true;
        }
        const bool names_arguments = character == '@' || character == '*' || character == '1';
        if (names_arguments && (follows("$") || follows("${"))) {
            script_.uses_arguments = true;
        }
        const bool opens_subshell = character == '`' || (character == '(' && (!is_quoted || follows("$")));
        const bool opens_quote = !is_quoted && (character == '"' || character == '\'');
        if (opens_subshell || opens_quote) {
            open_ += character;
        }
    }

    ScannedScript script_;
    std::string open_; // The quotes, parentheses and comment that have begun and not ended.
    bool in_word_ = false;
    bool escaped_ = false;
};

} // namespace

ScannedScript scan_script(const Template& script) {
    Scanner scanner;
    for (const Template::Piece& piece : script.pieces()) {
        if (const auto* slot = std::get_if<Slot>(&piece)) {
            scanner.add(*slot);
            continue;
        }
        for (const char character : std::get<std::string>(piece)) {
            scanner.add(character);
        }
    }
    return std::move(scanner).finish();
}

std::string shell_variable(Slot slot) {
    return slot == Slot::sources ? "@" : fmt::format("usbox_{}", name_of(slot));
}

} // namespace usbox
