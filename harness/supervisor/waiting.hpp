#pragma once

// What a run's threads are waiting for, as /proc tells it.

#include "harness/box/box.hpp"
#include "harness/model/outcome.hpp"

namespace usbox {

// How far other work has kept a run's living threads from the CPUs.
struct Delay {
    Duration longest_wait{}; // That one thread has spent runnable, but not running.
    Duration all_waits{};    // The same of all its threads together.
    Duration cpu{};          // Of the threads whose waits these are.
    unsigned cores = 1;      // That its threads could have used at once.
};

Delay delay_of(const Box& box);
// Whether every thread of the run is waiting for something.
bool is_asleep(const Box& box);
// Whether none of them wants a CPU or the disk. Unlike `is_asleep`, this holds of one that is stopped or
// dead.
bool is_idle(const Box& box);
Idling idling_of(const Box& box);

} // namespace usbox
