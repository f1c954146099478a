#pragma once

#include "harness/intake/tree.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct Class {
    std::vector<Submission> submissions; // In natural order of id.
    std::vector<std::string> notes;      // The layouts that were recognised, and what belongs to nobody.
};

// Reads downloads, each a folder or an archive. With `single`, each is one submission. What is unpacked lives
// as long as `store`. Throws InputError if a whole download cannot be read.
Class take_in(const Suite& suite, std::span<const std::string> downloads, bool single, Store& store);

} // namespace usbox
