#pragma once

// Reads the JUnit XML that test frameworks write.

#include "harness/model/units.hpp"

#include <span>
#include <vector>

namespace usbox {

struct UnitCase {
    // Worst last.
    enum class State : std::uint8_t { passed, skipped, failed, errored, missing };

    std::string name;
    State state = State::passed;
    Duration time{};
    std::string message;
    std::string details;
};

// One case for each of `listed`, which names cases as NAME or CLASSNAME.NAME. Without a list, every case
// in the report, by the shorter name that is its alone. Throws std::invalid_argument for a bad report.
std::vector<UnitCase> read_unit_report(std::string_view xml, std::span<const std::string> listed);

} // namespace usbox
