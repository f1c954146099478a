#pragma once

#include "harness/runner/agenda.hpp"
#include "harness/runner/scheduler.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

// One step of a session. The suite's own programs are built once. A submission has an opening, its builds,
// for each entry an opening, its tests and a closing, and then a closing of its own.
struct Task {
    enum class Kind : std::uint8_t { build_own, open, build, open_entry, test, close_entry, close };

    Kind kind;
    std::uint32_t submission;
    std::uint32_t index; // Of the program, entry or test.
};

// Adds them to `scheduler` with what each waits for. They are returned in the order of its numbers. The
// builds of the next `builds_ahead` submissions go before a submission's tests, so that the last build, which
// is mostly the longest work, is not left to run alone.
std::vector<Task> lay_out_tasks(const Suite& suite, std::span<const Appointment> agenda,
                                std::size_t builds_ahead, Scheduler& scheduler);

} // namespace usbox
