#pragma once

// All that is particular to a language. The values come from load/languages.yaml and the suite's `languages`.

#include "harness/compare/post_mortem.hpp"
#include "harness/model/outcome.hpp"
#include "harness/suite/command_line.hpp"
#include "harness/suite/repair.hpp"
#include "harness/text/pattern.hpp"

#include <filesystem>
#include <set>

namespace usbox {

struct CallDriver;

struct NonZeroExit {};
struct AnyExit {}; // With any exit code, but not by a signal.
struct ExitCodes {
    std::set<int> codes;
};
// How a program is meant to end.
using Ending = std::variant<Exited, Signalled, NonZeroExit, AnyExit, ExitCodes>;

// How a runtime that keeps its own heap limit says that the heap is full.
struct OutOfMemorySign {
    Ending ending;
    std::string text; // Near the end of stdout or stderr.
};

// What the harness can do for a language whose preset asks for it.
enum class Mechanism : std::uint8_t { sanitizers, precompiled_headers, class_files };
constexpr auto names_of(Mechanism /*tag*/) {
    return name_list("sanitizers", "precompiled_headers", "class_files");
}

struct Language {
    std::string name;
    std::vector<std::string> package_codes; // Its other names in problem packages.

    std::vector<std::string> extensions;
    std::vector<std::string> headers;    // Extensions of files that sources include.
    std::vector<std::string> companions; // Names of files that its toolchain reads beside the sources.
    std::vector<std::string> products;   // Extensions of what a build makes, which no submission may bring.
    std::vector<std::string> libraries;  // Extensions of built files that a run only reads.
    std::vector<std::string> litter;     // Names of what its tools leave behind, in lower case.
    std::vector<std::string> reserved;   // Modules that a stray file must not stand in for.
    std::optional<Pattern> shebang;      // Found in the first line of a script, whatever its extension.
    std::set<Repair> repairs;            // That its sources always get, because no build shows the need.

    std::optional<CommandLine> prebuild; // Makes, once, what every run of `build` may read.
    std::optional<CommandLine> build;
    std::optional<CommandLine> run;
    std::vector<std::string> tools;                     // That any build in this language needs on the PATH.
    std::map<std::string, std::string> debian_packages; // By the tool that each holds.
    std::set<Mechanism> mechanisms;
    Environment environment;
    std::vector<std::filesystem::path> mounts;

    bool is_linked = false;                  // A source uses the others without naming their files.
    std::vector<std::string> imports_from;   // The other languages whose modules it can import.
    std::optional<Pattern> imports;          // Its group names what one line of a source imports.
    std::optional<Pattern> declared_package; // Its group is the dotted package that a source declares.
    std::optional<Pattern> declared_name;    // Its group is the stem that a source must have.
    std::string index_file;                  // Stands for its folder when that is imported.
    std::vector<std::string> main_names;     // Stems that mark an entry point, beside "main".
    std::optional<Pattern> entry;            // Found in a source file that can start a program.
    std::optional<CommandLine> find_entry;   // Prints the sources that can start the program.
    std::optional<CommandLine> run_module;   // In place of `run`, for an entry point within a package.

    double time_multiplier = 1;
    std::optional<Pattern> crash; // Found in the stderr of a program that died of an uncaught error.
    // Found in the stderr of a runtime that lacks a module which its command names. Its group is the module.
    std::optional<Pattern> missing_module;
    std::optional<Pattern> service_threads; // Names of the runtime's own threads that sleep on timers.
    std::optional<OutOfMemorySign> out_of_memory;
    std::vector<LastWords> last_words;
    std::optional<TracebackForm> traceback;
    const CallDriver* calls = nullptr; // One of the built-in ones, if its functions can be called.

    // Whether it says nothing of how to build or run, and only serves to tell whose a file is.
    [[nodiscard]] bool is_only_named() const;
    // Whether its toolchain is given one file, and finds the others by following imports.
    [[nodiscard]] bool follows_imports() const;
    [[nodiscard]] bool can_import(const Language& other) const;
    [[nodiscard]] bool has_source(const std::filesystem::path& file) const;
    [[nodiscard]] bool is_main_name(const std::filesystem::path& file) const;
};

// Whether `word` is in that list of any language.
bool any_language_lists(std::span<const Language> languages, std::vector<std::string> Language::* list,
                        std::string_view word);
// The last words of all of them, in order.
std::vector<LastWords> last_words_of(std::span<const Language> languages);

} // namespace usbox
