#pragma once

#include "harness/suite/dialogue.hpp"

#include <span>
#include <string>

namespace usbox {

// All that a dialogue types, with a line feed after each line.
std::string sent_lines(std::span<const DialogueStep> dialogue);

} // namespace usbox
