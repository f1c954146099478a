#pragma once

#include "harness/box/box.hpp"
#include "harness/model/outcome.hpp"
#include "harness/supervisor/event_log.hpp"
#include "harness/supervisor/spool.hpp"

#include <stop_token>

namespace usbox {

struct Streams {
    const os::Fd& input; // A sealed file in memory, or a pipe.
    Bytes input_size;    // Of the file.
    OutputSink& output;
    OutputSink& errors;
};

// Watches programs from outside, in one thread's poll loop.
class Supervisor {
public:
    // A request on `interrupt` ends the run in progress.
    Supervisor(unsigned cores, std::stop_token interrupt) : cores_(cores), interrupt_(std::move(interrupt)) {}

    // Runs one program to its end in a prepared box. Nothing that it started is alive on return, unless
    // the box has failed, in which case destroying the box ends it. Failures are returned, as a Fault.
    Outcome run(Box& box, const Command& command, const Limits& limits, const Streams& streams,
                EventLog& log);

private:
    unsigned cores_;
    std::stop_token interrupt_;
    os::Doorbell doorbell_;
};

} // namespace usbox
