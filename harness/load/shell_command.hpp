#pragma once

#include "harness/suite/command_line.hpp"

namespace usbox {

// A command that needs no shell gets none. Otherwise the script is rewritten so that:
// - slots reach it as variables, and no file name is ever parsed;
// - arguments go to its last command, unless it uses "$@" or $1 itself;
// - it dies of the signal that its last command died of.
CommandLine shell_command(const Template& script);

} // namespace usbox
