#include "harness/suite/command_line.hpp"

#include <algorithm>

namespace usbox {

bool CommandLine::uses(Slot slot) const {
    return std::ranges::any_of(words, [&](const Template& word) { return word.uses(slot); }) ||
           std::ranges::any_of(environment, [&](const auto& variable) { return variable.second.uses(slot); });
}

} // namespace usbox
