#pragma once

// Things that are built before they are run.

#include "harness/model/limits.hpp"
#include "harness/model/placement.hpp"
#include "harness/suite/language.hpp"
#include "harness/suite/submission.hpp"

#include <set>

namespace usbox {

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
    // Like `files`, by language; "default" is for the rest.
    std::map<std::string, std::vector<Placement>> included;
    std::set<std::filesystem::path> secret_files; // The names of those of the above that hidden tests use.
    std::set<std::string> allowed_languages;      // Empty for all.
    Wanted wanted;
    std::optional<std::string> language;
    std::optional<std::string> main;
    std::optional<CommandLine> build;
    std::optional<CommandLine> run;
    std::vector<Sanitizer> sanitizers;
    Limits limits; // Of its build.
    Environment environment;
    std::vector<std::filesystem::path> mounts;
    bool is_run = false;                      // By some test's `program`, and not only through `uses`.
    bool is_visible = false;                  // Some test that uses it is not hidden.
    std::optional<std::string> call_language; // Set if some test calls its functions.
};

} // namespace usbox
