#include "harness/suite/command_line.hpp"

#include "harness/text/pattern.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/core.h>

namespace usbox {
namespace {

// For where exec cannot stand in: a pipeline, a loop, or an earlier command of a list.
constexpr std::string_view raise_again =
    "trap 'usbox=$?; case $usbox in 129|13[0-9]|14[0-3]) kill -$((usbox-128)) $$;; esac' EXIT; ";

constexpr auto keywords = name_list("!", "{", "}", "if", "then", "elif", "else", "fi", "for", "while",
                                    "until", "do", "done", "case", "esac");
constexpr auto builtins = name_list(
    ".", ":", "[", "alias", "break", "cd", "command", "continue", "echo", "eval", "exec", "exit", "export",
    "false", "getopts", "hash", "jobs", "kill", "local", "printf", "pwd", "read", "readonly", "return", "set",
    "shift", "test", "times", "trap", "true", "type", "ulimit", "umask", "unset", "wait");

bool is_one_of(std::string_view word, std::span<const std::string_view> words) {
    return std::ranges::count(words, word) > 0;
}

bool is_plain(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
           std::string_view("_-+=./,:@%").find(character) != std::string_view::npos;
}

bool is_assignment(std::string_view word) {
    const auto is_name = [](char character) {
        return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
    };
    const auto* const end = std::ranges::find_if_not(word, is_name);
    return end != word.begin() && end != word.end() && *end == '=';
}

std::string variable_for(Slot slot) {
    return slot == Slot::sources ? "@" : fmt::format("usbox_{}", name_of(slot));
}

// Empty unless the script is only plain words.
std::vector<Template> plain_words(const Template& script) {
    std::vector<Template> words(1);
    bool ended = false;
    for (const Template::Piece& piece : script.pieces()) {
        if (const auto* slot = std::get_if<Slot>(&piece)) {
            words.back().append(*slot);
        } else {
            for (const char character : std::get<std::string>(piece)) {
                if (character == ' ' || character == '\n') {
                    words.emplace_back();
                } else if (ended || !is_plain(character)) {
                    return {};
                } else {
                    words.back().append({&character, 1});
                }
                ended = ended || character == '\n';
            }
        }
        if (ended && &piece != &script.pieces().back()) {
            return {};
        }
    }
    std::erase_if(words, [](const Template& word) { return word.pieces().empty(); });
    const std::string first = words.empty() ? "=" : words.front().fill();
    const bool for_shell =
        first.find('=') != std::string::npos || is_one_of(first, keywords) || is_one_of(first, builtins);
    return for_shell ? std::vector<Template>{} : words;
}

// Finds the commands of a POSIX shell script and the quoting around each slot. It checks no syntax.
class Scanner {
public:
    struct Word {
        std::size_t begin;
        std::size_t end;
    };
    using Words = std::vector<Word>;

    explicit Scanner(const Template& script) {
        for (const Template::Piece& piece : script.pieces()) {
            if (const auto* slot = std::get_if<Slot>(&piece)) {
                add_slot(*slot);
            } else {
                std::ranges::for_each(std::get<std::string>(piece), [&](char character) { add(character); });
            }
        }
        std::erase_if(commands, [](const Words& words) { return words.empty(); });
    }

    [[nodiscard]] std::string_view operator[](Word word) const {
        return std::string_view(text).substr(word.begin, word.end - word.begin);
    }

    std::string text;
    std::vector<Words> commands{1}; // Outside parentheses.
    bool has_here_document = false; // Its lines may look like anything.
    bool uses_arguments = false;

private:
    [[nodiscard]] char inside() const { return open_.empty() ? ' ' : open_.back(); }

    void extend_word(std::string_view more) {
        if (!std::exchange(in_word_, true)) {
            commands.back().push_back({.begin = text.size()});
        }
        text += more;
        commands.back().back().end = text.size();
    }

    void add_slot(Slot slot) {
        const std::string value = fmt::format("${{{}}}", variable_for(slot));
        uses_arguments = uses_arguments || slot == Slot::sources;
        if (inside() == '\'') {
            extend_word(fmt::format("'\"{}\"'", value));
        } else if (inside() != '#') {
            extend_word(inside() == '"' || has_here_document ? value : fmt::format("\"{}\"", value));
        }
    }

    void add(char character) {
        const char previous = text.empty() ? ' ' : text.back();
        if (inside() == '#' && character == '\n') {
            open_.pop_back();
        } else if (character == '#' && !in_word_) {
            open_ += '#';
        }
        const bool redirects = previous == '<' || previous == '>';
        const bool ends_command =
            character == '\n' || character == ';' || ((character == '&' || character == '|') && !redirects);
        if (inside() == '#' ||
            (open_.empty() && !escaped_ && (ends_command || character == ' ' || character == '\t'))) {
            if (ends_command && inside() != '#') {
                commands.emplace_back();
            }
            in_word_ = false;
            text += character;
            return;
        }
        if (!std::exchange(escaped_, false)) {
            track_nesting(character, previous);
        }
        extend_word({&character, 1});
    }

    void track_nesting(char character, char previous) {
        if (character == inside() && character != '(' && character != ' ') {
            open_.pop_back();
            return;
        }
        if (inside() == '\'') {
            return;
        }
        const bool quoted = inside() == '"';
        const bool after_dollar = previous == '$' || text.ends_with("${");
        escaped_ = character == '\\';
        has_here_document = has_here_document || (!quoted && character == '<' && previous == '<');
        uses_arguments =
            uses_arguments || (after_dollar && (character == '@' || character == '*' || character == '1'));
        if (character == '`' || (character == '(' && (!quoted || previous == '$')) ||
            (!quoted && (character == '"' || character == '\''))) {
            open_ += character;
        } else if (character == ')' && inside() == '(') {
            open_.pop_back();
        }
    }

    std::string open_; // The quotes, parentheses and comment that have begun and not ended.
    bool in_word_ = false;
    bool escaped_ = false;
};

// The word that names what a command runs.
std::optional<Scanner::Word> command_word(const Scanner& script, const Scanner::Words& words) {
    const auto found =
        std::ranges::find_if_not(words, [&](Scanner::Word word) { return is_assignment(script[word]); });
    return found != words.end() ? std::optional(*found) : std::nullopt;
}

} // namespace

bool CommandLine::uses(Slot slot) const {
    return std::ranges::any_of(words, [&](const Template& word) { return word.uses(slot); }) ||
           std::ranges::any_of(environment, [&](const auto& variable) { return variable.second.uses(slot); });
}

CommandLine shell_command(const Template& script) {
    if (std::vector<Template> words = plain_words(script); !words.empty()) {
        return {.words = std::move(words)};
    }
    const Scanner scanned(script);
    std::string text = scanned.text;
    std::set<std::string, std::less<>> names;
    std::optional<Scanner::Word> last;
    for (const Scanner::Words& words : scanned.commands) {
        if (last = command_word(scanned, words); last) {
            names.emplace(scanned[*last]);
        }
    }
    // Then a bare name need not be a program on the PATH that the script starts with.
    const bool opaque = scanned.has_here_document || names.contains(".") || names.contains("case") ||
                        names.contains("eval") || names.contains("alias") ||
                        text.find("()") != std::string::npos;

    const std::string_view name = last ? scanned[*last] : "";
    const bool ends_simply =
        last && !scanned.has_here_document && !is_one_of(name, keywords) && !name.starts_with('(');
    if (ends_simply) {
        if (!scanned.uses_arguments) {
            text.insert(scanned.commands.back().back().end, " \"$@\"");
        }
        if (!opaque && !is_one_of(name, builtins) && !names.contains("trap")) {
            text.insert(last->begin, "exec ");
        }
    }
    static const Pattern exits_like_a_signal(R"(\bexit\s+1(29|3\d|4[0-3])\b)");
    if (!names.contains("exit") || !exits_like_a_signal.found_in(text)) {
        text.insert(0, raise_again);
    }

    CommandLine command{.words = {Template("/bin/sh"), Template("-c"), Template(text), Template("sh")},
                        .takes_arguments = ends_simply || scanned.uses_arguments};
    for (std::size_t index = 0; index < usbox::names<Slot>.size(); ++index) {
        if (const auto slot = static_cast<Slot>(index); slot == Slot::sources && script.uses(slot)) {
            command.words.emplace_back(slot);
        } else if (script.uses(slot)) {
            command.environment.emplace_back(variable_for(slot), Template(slot));
        }
    }
    if (!opaque && text.find("PATH=") == std::string::npos && text.find("||") == std::string::npos) {
        std::ranges::copy_if(names, std::back_inserter(command.tools), [](const std::string& word) {
            return std::ranges::all_of(word, is_plain) && word.find('/') == std::string::npos &&
                   !is_one_of(word, keywords) && !is_one_of(word, builtins);
        });
    }
    return command;
}

} // namespace usbox
