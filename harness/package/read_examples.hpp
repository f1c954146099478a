#pragma once

#include "harness/package/package.hpp"

namespace usbox {

// Fills in the examples from submissions/, with the promises of their folders and of submissions.yaml.
void read_examples(Package& package);

} // namespace usbox
