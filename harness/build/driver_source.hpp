#pragma once

// The source that is generated for a compiled language's calls. Pure.

#include "harness/build/call_names.hpp"
#include "harness/suite/call.hpp"
#include "harness/suite/call_driver.hpp"

#include <optional>
#include <set>
#include <span>

namespace usbox {

// How the generated source gets at the program.
struct ProgramAccess {
    std::set<std::string> leading_headers; // The standard ones that the program's sources open with.
    std::vector<std::string> includes;     // The driver's own headers, and then the program's sources.
    std::string package;
    std::set<std::string> imports; // Its other packages.
    NameSet own_names;             // What it declares, which the library must not declare again.
    NameSet own_functions;         // Those that a call must not take from the library.
    bool needs_library = false;
};

// Each call is known by its place in `calls`. Only its setup and its expression are used.
std::string driver_source(const CallDriver& driver, const ProgramAccess& access,
                          std::span<const Call* const> calls);

// A name that the log of a driver's build says nothing defines.
std::optional<std::string> missing_name(const CallDriver& driver, std::string_view log);

} // namespace usbox
