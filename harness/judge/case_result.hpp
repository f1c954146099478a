#pragma once

// From what one run of a test framework says of a case, or leaves unsaid, to that case's result.

#include "harness/judge/framework_run.hpp"

namespace usbox {

// Whose words a result's message is.
enum class Speaker : std::uint8_t {
    harness, // Or the test's author. They hold nothing that the program made.
    program
};

struct CaseResult {
    TestEvidence evidence;
    Speaker speaker = Speaker::harness;

    [[nodiscard]] bool loses_points() const { return evidence.falls_short() || evidence.credit; }
};

// Which cases a run was of, that reported none of them.
enum class Company : std::uint8_t {
    alone,   // One case.
    others,  // Several.
    loading, // None: it was only to load them.
};

// Neither of these has the run's streams. What loses points in a run with a fault is a harness error.
CaseResult result_of_case(const Entry& entry, const FrameworkRun& run, const UnitCase& unit);
CaseResult failure_of(const Entry& entry, const FrameworkRun& run, Company company);

void add_streams(const FrameworkRun& run, TestEvidence& result);
// Takes away all that the program may have put in it. Staff keep its message.
void withhold(CaseResult& result, std::string_view reason);

} // namespace usbox
