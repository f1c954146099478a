#pragma once

// Things that are built before they are run.

#include "harness/model/outcome.hpp"
#include "harness/model/placement.hpp"
#include "harness/suite/command_line.hpp"
#include "harness/suite/submission.hpp"
#include "harness/text/pattern.hpp"

#include <set>

namespace usbox {

struct NonZeroExit {};
// How a program is meant to end.
using Ending = std::variant<Exited, Signalled, NonZeroExit>;

// How a runtime that keeps its own heap limit says that the heap is full.
struct OutOfMemorySign {
    Ending ending;
    std::string text; // Near the end of stdout or stderr.
};

struct Language {
    std::string name;
    std::vector<std::string> extensions;
    std::optional<CommandLine> build;
    std::optional<CommandLine> run;
    std::vector<std::string> tools; // That any build in this language needs on the PATH.
    std::optional<Pattern> entry;   // Found in a source file that can start a program.
    std::optional<Pattern> crash;   // Found in the stderr of a program that died of an uncaught error.
    // Found in the stderr of a runtime that lacks a module which its command names. Its group is the module.
    std::optional<Pattern> missing_module;
    double time_multiplier = 1;
    std::optional<OutOfMemorySign> out_of_memory;
    Environment environment;
    std::vector<std::filesystem::path> mounts;
};

enum class Sanitizer : std::uint8_t { address, undefined };
constexpr auto names_of(Sanitizer /*tag*/) {
    return name_list("address", "undefined");
}

// The names and globs that a program takes from a submission.
struct Wanted {
    std::vector<std::string> required;
    std::vector<std::string> optional;
    std::vector<std::string> one_of;

    [[nodiscard]] bool empty() const { return required.empty() && optional.empty() && one_of.empty(); }
};

inline constexpr Limits build_limits{
    .wall = std::chrono::minutes(1), .memory = mebibytes(1024), .disk = mebibytes(512)};

struct Program {
    std::string name;
    std::vector<Placement> sources;
    std::vector<Placement> files;
    std::map<std::string, std::vector<Placement>>
        included;                            // Like `files`, by language; "default" is for the rest.
    std::set<std::string> allowed_languages; // Empty for all.
    Wanted wanted;
    std::optional<std::string> language;
    std::optional<std::string> main;
    std::optional<CommandLine> build;
    std::optional<CommandLine> run;
    std::vector<Sanitizer> sanitizers;
    Limits limits; // Of its build.
    Environment environment;
    std::vector<std::filesystem::path> mounts;
    bool is_run = false;     // By some test's `program`, and not only through `uses`.
    bool is_visible = false; // Some test that uses it is not hidden.
};

// A program together with one submission's files, and all that follows from those.
struct Recipe {
    const Program* program = nullptr;
    const Language* language = nullptr; // Null if the program's own commands make do without one.
    std::vector<Placement> files;
    const CommandLine* build = nullptr; // Null if there is nothing to build.
    const CommandLine* run = nullptr;
    Bindings bindings;
    Environment environment;
    std::vector<std::filesystem::path> mounts;
};

// The package that a Java file declares, or nothing.
std::string java_package(const std::filesystem::path& file);

// Throws std::invalid_argument if the files leave the language or the main file open.
Recipe make_recipe(const Program& program, std::span<const Language> languages, const Materials& submitted);

} // namespace usbox
