#pragma once

// Which builds a warm javac may take. Their command is one call of javac, with only such options as neither
// load code nor outlast a compilation, and their limits are well above what the warm one is held to.

#include "harness/model/limits.hpp"
#include "harness/model/placement.hpp"

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace usbox {

// A warm javac has half the heap, and less of all else, than any cold one that it stands in for.
inline constexpr Bytes warm_javac_heap = mebibytes(128);
inline constexpr Limits warm_javac_limits{.wall = std::nullopt,
                                          .memory = mebibytes(384),
                                          .processes = Tasks{128},
                                          .output = std::nullopt,
                                          .disk = mebibytes(64)};
inline constexpr Bytes warm_javac_most_input = mebibytes(16);
inline constexpr Bytes warm_javac_most_output = mebibytes(1);

struct JavacCommand {
    std::vector<std::string> arguments; // Without those for its JVM.
    std::string class_path = ".";
};

// `words` start with the program. Nothing unless they are such a call.
std::optional<JavacCommand> read_javac_command(std::span<const std::string> words);

// The words that a shell makes of a script such as "javac -d . src/*.java", in a folder that holds `files`.
// Empty if the script asks anything more of the shell.
std::vector<std::string> words_of_javac_script(std::string_view script, std::span<const Placement> files);

// How long a warm compilation may take, if a cold one is to be sure to have kept within `limits`. Nothing if
// they are too tight for that.
std::optional<Duration> time_for_warm_javac(const Limits& limits);

} // namespace usbox
