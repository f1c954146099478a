#pragma once

// Finds the line and the cause of a C or C++ program's failure: builds it once more, with sanitizers, and
// runs the failed test again. Only a result's explanation changes, and if anything goes wrong, nothing does.

#include "harness/judge/plan.hpp"
#include "harness/runner/machine.hpp"
#include "harness/runner/session.hpp"
#include "harness/runner/symptom.hpp"

#include <map>

namespace usbox {

// Whether a diagnosis is worth trying. It never is for a hidden test.
bool wants_diagnosis(const Plan& plan, std::span<const TestEvidence> results);

// For one submission, on one thread. It shares the machine just as a build or a test does.
class Diagnoser {
public:
    Diagnoser(Session::Resources& resources, Machine& machine) : resources_(resources), machine_(machine) {}

    // `plan` is the one that gave the results, for which `wants_diagnosis` holds. Only an Interruption is
    // thrown.
    void diagnose(const Plan& plan, const Test& test, std::span<TestEvidence> results);

private:
    // A failed test, and all that is needed to run it again.
    struct Patient {
        const Plan& plan;
        const Test& test;
        const TestEvidence& result;
        Symptom symptom;
        std::span<const ProgramFile> files;
        std::vector<const Build*> builds;
    };
    struct Discovery {
        std::optional<Mistake> mistake;
        bool lost_output = false;
    };
    enum class Symbols : std::uint8_t { without, with };

    void diagnose_one(const Plan& plan, const Test& test, TestEvidence& result);
    Discovery examine(const Patient& patient);
    std::optional<Mistake> find_mistake(const Patient& patient, const TestEvidence& rerun);
    TestEvidence run_again(const Patient& patient, Symbols symbols);
    const Build* sanitized(const Build& plain);

    Session::Resources& resources_;
    Machine& machine_;
    EventLog no_log_{EventLog::Sink()};
    std::map<const Build*, std::unique_ptr<Build>> builds_;
    std::map<std::string, Mistake> placed_; // By what a report without symbols says, and its offsets.
    std::map<Symptom, unsigned> vain_runs_;
    unsigned tests_ = 0;
    Duration spent_{};
};

} // namespace usbox
