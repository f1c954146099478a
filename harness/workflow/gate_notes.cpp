#include "harness/workflow/gate_notes.hpp"

#include "harness/suite/gates.hpp"
#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <string>
#include <vector>

namespace usbox {
namespace {

void note_retries(Evidence& evidence) {
    std::vector<std::string> flaky;
    for (const TestEvidence& result : evidence.tests) {
        if (result.flaky) {
            flaky.push_back(quote(result.name));
        }
    }
    if (!flaky.empty()) {
        evidence.findings.note(Finding::Kind::other, "passed only on a retry: " + first_few(flaky));
    }
}

} // namespace

void note_gates(const Suite& suite, RunRecord& record) {
    std::vector<std::string> skipping;
    std::vector<std::string> failing;
    for (const Entry& entry : suite.entries) {
        if (entry.gates && !entry.gates->skips.empty()) {
            skipping.push_back(quote(entry.name));
        }
        if (entry.gates && !entry.gates->known_failures.empty()) {
            failing.push_back(quote(entry.name));
        }
    }
    std::vector<std::string>& notes = record.heading.notes;
    if (!skipping.empty()) {
        notes.push_back("what is skipped counts for nobody, nor for the maximum: see skip in " +
                        first_few(skipping));
    }
    if (!failing.empty()) {
        notes.push_back("students must pass what the reference is known to fail: see known_failure in " +
                        first_few(failing));
    }
    for (Evidence& evidence : record.evidence) {
        note_retries(evidence);
    }
}

} // namespace usbox
