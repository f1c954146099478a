#pragma once

#include "harness/box/host.hpp"
#include "harness/model/result.hpp"
#include "harness/text/diagnostics.hpp"
#include "reports/style.hpp"

namespace usbox {

// A reader that has gone away does not stop a run, so neither of these fails.
void print(std::string_view text);
// "usbox-harness: error: ...", on stderr.
void print_error(std::string_view message);
// The same, with the remedy.
void print_error(const Unavailable& unavailable);
// As it is, since it names its own file.
void print_error(const InputError& error);

// In GitHub Actions, annotates the failures and adds to the job's summary.
void tell_github(const Report& report);

TerminalStyle style_of_stdout();

// Opens any of descriptors 0 to 2 that is closed, so that no other file takes its place.
void secure_standard_streams();

} // namespace usbox
