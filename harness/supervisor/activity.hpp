#pragma once

// Tells a run that waits from one that works, by looking at it every so often.
//
//   1. A look is calm if the run has used under a quarter of a CPU since the last, and none of its threads is
//      running, ready to run or waiting for the disk. A run that is only starved of CPUs is never calm.
//   2. A run waits from its first calm look.
//   3. It has woken after four looks in a row that are not calm. So a loop that sleeps and checks still
//   waits.

#include "harness/model/units.hpp"

#include <functional>

namespace usbox {

// A rate of using CPU time.
struct CpuShare {
    static constexpr std::int64_t whole = 1'000'000;
    std::int64_t millionths = 0;
};

// What happened between two looks.
struct Interval {
    Duration length{};
    Duration cpu{};         // The run's.
    Duration supervision{}; // The CPU time that watching it took.
};

class Activity {
public:
    static constexpr Duration shortest_interval = std::chrono::milliseconds(20);

    // `is_idle` asks the kernel about each thread, which is costly, so it is called only where it can matter.
    void note(const Interval& interval, const std::function<bool()>& is_idle);

    [[nodiscard]] bool is_waiting() const { return is_waiting_; }
    // What the run and its supervision have cost of late, while it waited.
    [[nodiscard]] CpuShare cost() const { return cost_; }

private:
    [[nodiscard]] bool is_calm(const Interval& interval, const std::function<bool()>& is_idle) const;

    bool is_waiting_ = false;
    int restless_looks_ = 0; // In a row.
    CpuShare cost_;
};

} // namespace usbox
