#pragma once

// Keeps a slow program from costing its time limit once for each of a generated test's inputs.
//
// Each input is held to the test's limits. Beyond that:
// - An input is free up to 100 ms, stretched as the limits are, plus ten times what the reference took for
// it.
// - Whatever it takes more comes out of a reserve of ten times the limit.
// CPU time and time on the clock each have a reserve of their own.

#include "harness/model/evidence.hpp"

namespace usbox {

class TimeReserve {
public:
    // `stretch` is the time multiplier of the program's language.
    explicit TimeReserve(double stretch) : stretch_(stretch) {}

    // What is left after one more input.
    [[nodiscard]] TimeReserve after(const TestEvidence& run, const Usage& reference) const;
    // The limit whose reserve has run out, if one has.
    [[nodiscard]] std::optional<Limit> overdrawn() const;

private:
    struct Account {
        Duration limit{}; // Zero for none.
        Duration drawn{};

        [[nodiscard]] bool is_overdrawn() const;
    };

    [[nodiscard]] Duration excess_of(Duration used, Duration by_reference) const;

    double stretch_;
    Account cpu_;
    Account wall_;
};

} // namespace usbox
