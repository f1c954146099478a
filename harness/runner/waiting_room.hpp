#pragma once

// How many runs may wait side by side, without a worker each.
//
//   1. Each worker is counted at the suite's highest limits, with its templates. Of the host's memory and
//      processes, the room is half of what that leaves, or an eighth of the whole if that is more.
//   2. A waiting run is counted at what it holds, and its box. To count it at its limits would leave room
//      for few.
//   3. A run is let in only if a quarter of the room stays free, and descriptors and user ids are not scarce.
//      Otherwise it keeps its worker.
//   4. So that the host never has to hold more, a run that outgrows the room starts afresh, and then keeps
//      its worker. So does one that wakes beside a run that is to be alone, or beside twice as many as there
//      are workers.
//
// Growth is seen within a sampling interval, and the CPUs bound how much all runs together can grow in one.
// If the host runs short even so, the test is run again with nothing beside it.

#include "harness/model/modes.hpp"
#include "harness/supervisor/wait_listener.hpp"

namespace usbox {

// An amount of what runs take from the host.
struct Footprint {
    std::uint64_t runs = 0;
    Bytes memory;
    Tasks tasks;

    bool operator==(const Footprint&) const = default;
};
Footprint operator+(const Footprint& left, const Footprint& right);
Footprint operator-(const Footprint& left, const Footprint& right);

// What the host has for the harness.
struct Supply {
    Bytes memory;
    Tasks tasks;
    std::uint64_t descriptors = 0;
};
Supply measure_supply(Bytes memory, Isolation isolation);

// `each_worker` is the most that one run or build is allowed.
Footprint room_for_waiting(const Supply& supply, unsigned workers, const Footprint& each_worker);
// As many as leave the room its least share of the host's memory.
std::uint64_t workers_that_fit(Bytes whole, Bytes each_worker);
// What the workers and the room leave for warm compilers, up to a quarter of the whole.
Bytes memory_for_compilers(Bytes whole, unsigned workers, Bytes each_worker);
Footprint footprint_of(const WaitReport& run);

// `occupied` is what the others in the room hold.
bool may_enter(const Footprint& room, const Footprint& occupied, const WaitReport& run);
// `before` and `after` are the room's contents on either side of one run's report.
bool has_outgrown(const Footprint& room, const Footprint& before, const Footprint& after);
// `at_work` counts the other runs and builds that want a CPU.
bool may_wake(unsigned workers, std::size_t at_work, bool is_one_alone);

} // namespace usbox
