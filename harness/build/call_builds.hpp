#pragma once

// Makes the drivers through which a program's functions are called.
//
// A driver is built and run as any program in its language is, by that language's own commands. Where calls
// must be compiled, those of all the open entries share one driver and those of the hidden entries another,
// so a hidden call is in nothing that an open test can read. If a shared driver does not build, each of its
// entries gets one of its own, and only those that are at fault fail. A driver's log goes only to its
// entries' results.

#include "harness/build/builder.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// Fills `build.drivers` for the suite's entries that call `program`, unless its build has failed. A failure
// is in the driver's result. Only an Interruption is thrown.
void build_drivers(Build& build, const Suite& suite, std::size_t program, Builder& builder, Worker& worker,
                   EventLog& log);

} // namespace usbox
