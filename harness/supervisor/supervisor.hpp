#pragma once

#include "harness/supervisor/run.hpp"
#include "harness/supervisor/typist.hpp"

#include <stop_token>

namespace usbox {

class WaitListener;

// What became of a program and its interactor.
struct Exchange {
    Outcome program;
    Outcome interactor;
    // The interactor came to its end without having been told of the program's.
    bool interactor_was_first = false;
};

// Watches programs from outside, in one thread's poll loop. Nothing that a program started is alive on
// return, unless its box has failed, in which case destroying the box ends it. Failures are returned, as a
// Fault.
class Supervisor {
public:
    // A request on `interrupt` ends the run in progress.
    Supervisor(unsigned cores, std::stop_token interrupt) : cores_(cores), interrupt_(std::move(interrupt)) {}

    // From now on `listener`, unless it is null, hears of each run that waits.
    void report_waits_to(WaitListener* listener) { listener_ = listener; }

    // `input` is a sealed file in memory of that size, or a pipe.
    Outcome run(const Job& job, const os::Fd& input, Bytes input_size = {});

    Outcome run_on_terminal(const Job& job, const TerminalUse& use);

    // Joins each one's stdout to the other's stdin. If the interactor ends first, and not with an exit code
    // that `goes_on` accepts, the program is ended at once, as Interrupted. The interactor's wall limit
    // counts from the program's end.
    Exchange converse(const Job& program, const Job& interactor,
                      const std::function<bool(const Exit&)>& goes_on);

private:
    unsigned cores_;
    std::stop_token interrupt_;
    os::Doorbell doorbell_;
    WaitListener* listener_ = nullptr;
};

} // namespace usbox
