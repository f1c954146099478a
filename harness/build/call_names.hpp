#pragma once

// Which names in a C or C++ call are the program's, and not the standard library's. Pure.
//
// A compiler takes `max` or `strlen` from the library as gladly as from the program, so this reads the
// sources' text. Where the text leaves a doubt, the compiler decides.

#include "harness/suite/call.hpp"

#include <optional>
#include <set>
#include <string>
#include <string_view>

namespace usbox {

using NameSet = std::set<std::string, std::less<>>;

// What a program's own files declare outside the bodies of functions.
struct ProgramNames {
    NameSet global;          // Its functions, variables, types and macros.
    NameSet functions;       // Those of the above that are functions with bodies.
    NameSet macros;          // Those that are macros.
    NameSet nested;          // Friends, and what is in a namespace.
    NameSet prototypes;      // Functions that may have no body.
    bool is_complete = true; // No macro or conditional hides a declaration.

    void add_source(std::string_view source);
};

// A function that the call invokes and the program must define, but does not. Those are the reference's
// functions. With no reference, a call that uses nothing of the program's must have been meant for one.
std::optional<std::string> undefined_function(const Call& call, const ProgramNames& program,
                                              const ProgramNames& reference);

// The same C++, with `::` before each call of one of `functions`. That keeps std's overloads out of it.
std::string with_global_calls(std::string_view code, const NameSet& functions);

} // namespace usbox
