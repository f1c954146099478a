#pragma once

// Not every way in which a program can tell a warm start from a cold one is known. So, for each submission:
//
//   1. Each entry's first warm failure, in the suite's order, is run again cold, and the cold result counts.
//      Partial credit is a failure here, and a time limit is not.
//   2. So is every fourth of the runs that give the reference's answers to generated inputs and to calls.
//   3. If the two runs differ, the submission's other tests start cold, and its warm results are run again.

#include "harness/model/evidence.hpp"
#include "harness/model/modes.hpp"
#include "harness/suite/suite.hpp"

#include <mutex>
#include <span>
#include <vector>

namespace usbox {

// Whether a program in `language` is given warm starts, once there is work enough to repay them.
bool has_warm_starts(const Language& language, const Modes& modes);

// The rules, as far as they need no memory of other tests.
bool is_doubtful_when_warm(std::span<const TestEvidence> results);
bool is_sampled_answer(const Entry& entry, const Test& test);
// A test framework prints its timings, so only its cases' verdicts are compared.
bool are_alike(std::span<const TestEvidence> warm, std::span<const TestEvidence> cold, const Entry& entry);

// What is known of one submission's warm runs. A `test` is a place in the suite's tests. Thread-safe.
class WarmTrust {
public:
    explicit WarmTrust(const Suite& suite);

    // Whether no failure of the entry at or before `test` has been claimed. One that ends out of turn costs
    // one more cold start, but the first in the suite's order is always among those claimed.
    bool claim_first_failure(std::size_t entry, std::size_t test);
    void note_warm_result(std::size_t test);
    void lose();

    [[nodiscard]] bool is_lost() const;
    [[nodiscard]] bool has_warm_result(std::size_t test) const;

private:
    mutable std::mutex mutex_;
    std::vector<std::size_t> first_failures_; // By entry.
    std::vector<bool> warm_results_;          // By test.
    bool is_lost_ = false;
};

} // namespace usbox
