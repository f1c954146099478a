#pragma once

// Reads what test frameworks write: JUnit XML, and the JSON of gradescope-utils.

#include "harness/model/evidence.hpp"

#include <span>
#include <vector>

namespace usbox {

struct UnitCase {
    // Worst last.
    enum class State : std::uint8_t { passed, skipped, failed, errored, missing };

    std::string name;
    CaseTraits traits;
    State state = State::passed;
    Duration time{};
    std::optional<Points> score; // Out of its weight.
    std::string message;
    std::string details; // Whole, and not yet visible text.

    [[nodiscard]] bool was_run() const { return state != State::skipped && state != State::missing; }
    [[nodiscard]] bool went_wrong() const { return state == State::failed || state == State::errored; }
};

// Every case in one file, in its order. Throws std::invalid_argument for a bad report.
std::vector<UnitCase> read_unit_report(std::string_view text);

// Gives cases the weight, score and visibility of the `marks` that name them.
void apply_marks(std::span<const UnitCase> marks, std::span<UnitCase> cases);

// One case for each of `listed`, which names cases as NAME or CLASSNAME.NAME. Without a list, every case
// that was reported, by the shorter name that is its alone. Cases of one name count as the worst of them.
std::vector<UnitCase> choose_cases(std::span<const UnitCase> reported, std::span<const std::string> listed);

} // namespace usbox
