#pragma once

// Asks the toolchain where a program starts.

#include "harness/build/builder.hpp"
#include "harness/build/class_file.hpp"

namespace usbox {

// The classes that are likeliest to start the program, and that nothing tells apart. Of those with a main
// method, it prefers in turn: the one that the suite names, those of the recipe's entry points, those called
// main, those that no other class uses, those that are no test, and those called as their file is.
std::vector<const ClassFile*> likeliest_main_classes(std::span<const ClassFile> classes,
                                                     const Recipe& recipe);

// Corrects the recipe of a good build by its class files, or by its language's `find_entry`.
void settle_entry_point(Build& build, Stages& stages, Worker& worker, EventLog& log);

} // namespace usbox
