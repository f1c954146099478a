#pragma once

#include "harness/suite/template.hpp"

namespace usbox {

using Environment = std::vector<std::pair<std::string, Template>>;

// What `run` or `build` says, ready for exec. A test's `args` go after the words.
struct CommandLine {
    std::vector<Template> words;
    Environment environment;        // Carries the slots of a shell command.
    std::vector<std::string> tools; // What a shell command looks up on the PATH, where that is plain to see.
    bool takes_arguments = true;

    [[nodiscard]] bool uses(Slot slot) const;
};

// A command that needs no shell gets none. Otherwise the script is rewritten so that:
// - slots reach it as variables, and no file name is ever parsed;
// - arguments go to its last command, unless it uses "$@" or $1 itself;
// - it dies of the signal that its last command died of.
CommandLine shell_command(const Template& script);

} // namespace usbox
