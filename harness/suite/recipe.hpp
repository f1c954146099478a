#pragma once

#include "harness/suite/program.hpp"

namespace usbox {

// A program together with one submission's files, and all that follows from those.
struct Recipe {
    const Program* program = nullptr;
    const Language* language = nullptr;  // Null if the program's own commands make do without one.
    std::span<const Language> languages; // All of the suite's.
    std::vector<Placement> files;
    const CommandLine* build = nullptr; // Null if there is nothing to build.
    const CommandLine* run = nullptr;
    // The sources that may start it, the likeliest first. The build's toolchain has the last word.
    std::vector<std::string> entry_points;
    std::optional<std::string> main; // As the suite names it: a file or a class.
    Bindings bindings;
    Environment environment;
    std::vector<std::filesystem::path> mounts;
    std::vector<Template> build_arguments; // After the words of `build`.
    bool is_only_checked = false;          // Its build makes nothing to run: a driver of calls will.
};

// Throws std::invalid_argument if the files leave the language or the main file open.
Recipe make_recipe(const Program& program, std::span<const Language> languages, const Materials& submitted);

// A file's name in a form that no tool can take for an option or a response file.
std::string as_argument(const std::string& name);

} // namespace usbox
