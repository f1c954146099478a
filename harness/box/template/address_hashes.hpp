#pragma once

#include <string>

namespace usbox::warm {

// Kills every process of the run that calls it. The harness then decides that run cold.
[[noreturn]] void give_up_run();

// An object without a __hash__ of its own is hashed by its address, so a set of them has another order in a
// fork than in a cold start. From now on, a run is given up:
//
//   - if it so hashes an object of a class that it has defined in `working_folder`;
//   - if its own code calls id(), or hashes a plain object() or a NaN.
//
// Throws if Python's objects are not laid out as expected.
void trap_address_hashes(const std::string& working_folder);

} // namespace usbox::warm
