#pragma once

// Not every way in which a program can tell a warm start from a cold one is known. So, for each submission:
//
//   1. Each entry's first warm failure, in the suite's order, is run again cold, and the cold result counts.
//      So is its first pass with a checker's score, which may be partial. A time limit is no failure here.
//   2. So is every fourth of the runs that give the reference's answers to generated inputs and to calls.
//   3. If the two runs differ, the submission's other tests start cold, and its warm results are run again.

#include "harness/model/evidence.hpp"
#include "harness/model/modes.hpp"
#include "harness/suite/suite.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

namespace usbox {

// Whether a program in `language` is given warm starts, once there is work enough to repay them.
bool has_warm_starts(const Language& language, const Modes& modes);

// How a warm result may have cost points.
enum class Shortfall : std::uint8_t { failure, credit };

// The rules, as far as they need no memory of other tests.
std::optional<Shortfall> shortfall_of(std::span<const TestEvidence> results);
bool is_sampled_answer(const Entry& entry, const Test& test);
// A test framework prints its timings, so only its cases' verdicts are compared.
bool are_alike(std::span<const TestEvidence> warm, std::span<const TestEvidence> cold, const Entry& entry);

// What is known of one submission's warm runs. A `test` is a place in the suite's tests. Thread-safe.
class WarmTrust {
public:
    explicit WarmTrust(const Suite& suite);

    // Whether a cold start has borne out the same shortfall of the entry at or before `test`, and none has
    // differed. A check that is still running vouches for nothing, so results that end together each get one.
    [[nodiscard]] bool is_vouched_for(std::size_t entry, std::size_t test, Shortfall shortfall) const;
    void note_borne_out(std::size_t entry, std::size_t test, Shortfall shortfall);
    void note_warm_result(std::size_t test);
    void lose();

    [[nodiscard]] bool is_lost() const;
    [[nodiscard]] bool has_warm_result(std::size_t test) const;

private:
    mutable std::mutex mutex_;
    std::map<std::pair<std::size_t, Shortfall>, std::size_t> first_borne_out_; // By entry and shortfall.
    std::vector<bool> warm_results_;                                           // By test.
    bool is_lost_ = false;
};

} // namespace usbox
