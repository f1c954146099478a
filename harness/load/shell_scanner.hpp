#pragma once

// Finds the commands of a POSIX shell script, and writes each slot as a variable, with the quotes that its
// place needs. It checks no syntax.

#include "harness/suite/template.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

struct ScannedScript {
    // A range of `text`.
    struct Word {
        std::size_t begin = 0;
        std::size_t end = 0;
    };
    using Command = std::vector<Word>;

    std::string text;
    std::vector<Command> commands;  // Those outside parentheses. None is empty.
    bool has_here_document = false; // If so, `commands` may hold its lines too.
    bool uses_arguments = false;    // As "$@", $* or $1.

    [[nodiscard]] std::string_view text_of(Word word) const {
        return std::string_view(text).substr(word.begin, word.end - word.begin);
    }
};

ScannedScript scan_script(const Template& script);

// The name of the shell variable that carries a slot's value.
std::string shell_variable(Slot slot);

} // namespace usbox
