#pragma once

#include <string>

namespace usbox::warm {

// An object without a __hash__ of its own is hashed by its address, so a set of them has another order in a
// fork than in a cold start. From now on, a run is killed if it so hashes an object of a class that it has
// defined in `working_folder`. The harness then decides it cold.
//
// Throws if Python's `object` is not laid out as expected.
void trap_address_hashes(const std::string& working_folder);

} // namespace usbox::warm
