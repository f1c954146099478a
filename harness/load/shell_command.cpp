#include "harness/load/shell_command.hpp"

#include "harness/load/shell_scanner.hpp"
#include "harness/text/pattern.hpp"

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>
#include <utility>

namespace usbox {
namespace {

using Names = std::set<std::string, std::less<>>;

// Makes the shell die of the signal that ended a command which it could not exec: one in a pipeline, in a
// loop, or early in a list.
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

// The words of a script that is one line of plain words, and otherwise none.
std::vector<Template> plain_words(const Template& script) {
    std::vector<Template> words(1);
    bool line_has_ended = false;
    for (const Template::Piece& piece : script.pieces()) {
        if (line_has_ended) {
            return {};
        }
        if (const auto* slot = std::get_if<Slot>(&piece)) {
            words.back().append(*slot);
            continue;
        }
        for (const char character : std::get<std::string>(piece)) {
            if (character == '\n') {
                line_has_ended = true;
            } else if (character == ' ') {
                words.emplace_back();
            } else if (line_has_ended || !is_plain(character)) {
                return {};
            } else {
                words.back().append({&character, 1});
            }
        }
    }
    std::erase_if(words, [](const Template& word) { return word.pieces().empty(); });
    return words;
}

bool belongs_to_shell(std::string_view name) {
    return name.find('=') != std::string_view::npos || is_one_of(name, keywords) || is_one_of(name, builtins);
}

// The word that names what a command runs.
std::optional<ScannedScript::Word> command_word(const ScannedScript& script,
                                                const ScannedScript::Command& command) {
    for (const ScannedScript::Word word : command) {
        if (!is_assignment(script.text_of(word))) {
            return word;
        }
    }
    return std::nullopt;
}

Names command_names(const ScannedScript& script) {
    Names names;
    for (const ScannedScript::Command& command : script.commands) {
        if (const auto word = command_word(script, command)) {
            names.emplace(script.text_of(*word));
        }
    }
    return names;
}

// Whether what looks like a program's name may be something else, such as a function or a line of text.
bool is_opaque(const ScannedScript& script, const Names& names) {
    return script.has_here_document || names.contains(".") || names.contains("case") ||
           names.contains("eval") || names.contains("alias") || script.text.find("()") != std::string::npos;
}

// The name of the script's last command, if that is a simple command.
std::optional<ScannedScript::Word> last_simple_command(const ScannedScript& script) {
    if (script.commands.empty() || script.has_here_document) {
        return std::nullopt;
    }
    const auto word = command_word(script, script.commands.back());
    if (!word || is_one_of(script.text_of(*word), keywords) || script.text_of(*word).starts_with('(')) {
        return std::nullopt;
    }
    return word;
}

std::string rewrite(const ScannedScript& script, const Names& names) {
    std::string text = script.text;
    if (const auto last = last_simple_command(script)) {
        if (!script.uses_arguments) {
            text.insert(script.commands.back().back().end, " \"$@\"");
        }
        const bool runs_program = !is_opaque(script, names) && !is_one_of(script.text_of(*last), builtins);
        if (runs_program && !names.contains("trap")) {
            text.insert(last->begin, "exec ");
        }
    }
    static const Pattern exits_like_a_signal = Pattern::deferred(R"(\bexit\s+1(29|3\d|4[0-3])\b)");
    if (!names.contains("exit") || !exits_like_a_signal.found_in(text)) {
        text.insert(0, raise_again);
    }
    return text;
}

// The programs that a script is sure to need on the PATH that it starts with.
std::vector<std::string> tools_of(const ScannedScript& script, const Names& names) {
    const bool sets_path = script.text.find("PATH=") != std::string::npos;
    const bool has_fallback = script.text.find("||") != std::string::npos;
    if (sets_path || has_fallback || is_opaque(script, names)) {
        return {};
    }
    std::vector<std::string> tools;
    for (const std::string& name : names) {
        const bool is_bare_name = std::ranges::all_of(name, is_plain) && name.find('/') == std::string::npos;
        if (is_bare_name && !is_one_of(name, keywords) && !is_one_of(name, builtins)) {
            tools.push_back(name);
        }
    }
    return tools;
}

} // namespace

CommandLine shell_command(const Template& script) {
    std::vector<Template> words = plain_words(script);
    if (!words.empty() && !belongs_to_shell(words.front().fill())) {
        return {.words = std::move(words)};
    }
    const ScannedScript scanned = scan_script(script);
    const Names commands = command_names(scanned);
    CommandLine command{
        .words = {Template("/bin/sh"), Template("-c"), Template(rewrite(scanned, commands)), Template("sh")},
        .tools = tools_of(scanned, commands),
        .takes_arguments = scanned.uses_arguments || last_simple_command(scanned).has_value(),
        .script = script};
    for (std::size_t index = 0; index < names<Slot>.size(); ++index) {
        const auto slot = static_cast<Slot>(index);
        if (!script.uses(slot)) {
            continue;
        }
        if (slot == Slot::sources) {
            command.words.emplace_back(slot);
        } else {
            command.environment.emplace_back(shell_variable(slot), Template(slot));
        }
    }
    return command;
}

} // namespace usbox
