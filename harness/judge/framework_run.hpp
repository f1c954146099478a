#pragma once

// What one run of a test framework left behind.

#include "harness/judge/executor.hpp"
#include "harness/judge/unit_report.hpp"
#include "harness/suite/suite.hpp"

namespace usbox {

struct FrameworkRun {
    TestEvidence result;      // Of the run as a whole, with what it printed.
    bool was_reached = true;  // False if an earlier step failed, or a fault ended it.
    bool is_doubtful = false; // It might have gone otherwise with the machine to itself.
    bool was_steered = false; // It is known to have heeded a choice of cases.
    std::vector<UnitCase> cases;
    std::string problem; // With its report: "was not written". Empty if there is none.
    std::string fault;   // Ours or the sandbox's, which may be why it failed. Empty if there is none.
    std::optional<std::vector<std::string>> asked_for; // Nothing if it may have run any case.

    // Whether it ended as it should and left a report, if only one without cases.
    [[nodiscard]] bool is_sound() const {
        return was_reached && result.verdict == Verdict::ok && problem.empty();
    }
};

// Fills in the cases, or the problem, from each file of the working folder that `report` names.
void read_reports(const UnitReport& report, const Executor& executor, FrameworkRun& run);

// Throws if a step failed because its runtime lacks a module that its own command names. That framework is
// not installed, which is the host's fault, and a runtime says so only in words.
void check_for_missing_framework(const Step& step, std::string_view errors,
                                 std::span<const Language> languages);

} // namespace usbox
