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
    Template script; // Of a shell command, as it was written.

    [[nodiscard]] bool uses(Slot slot) const;
};

} // namespace usbox
