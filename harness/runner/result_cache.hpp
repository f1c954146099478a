#pragma once

#include "harness/runner/result_key.hpp"
#include "harness/runner/run_options.hpp"

namespace usbox {

// Decides which results are stored, and which stored ones may stand for a run. Thread-safe.
class ResultCache {
public:
    // Where one test's results belong. Nothing is found or stored under an empty key.
    struct Slot {
        std::string_view submission;
        std::string_view test;
        std::string key;
    };

    ResultCache(const Suite& suite, const FixedFiles& fixed, Modes modes, const RunOptions& options)
        : options_(options), keys_(suite, fixed, modes) {}

    // What all the tests of a plan share. Empty if their results are not to be stored.
    std::string key_for(const Submission& submission, const Plan& plan);
    Slot slot_for(const Submission& submission, const std::string& plan_key, const Test& test);

    [[nodiscard]] std::optional<std::vector<TestEvidence>> find(const Slot& slot, const Entry& entry) const;
    // A harness error says nothing of the program, so it is never stored.
    void put(const Slot& slot, const std::vector<TestEvidence>& results) const;

private:
    const RunOptions& options_;
    ResultKeys keys_;
};

} // namespace usbox
