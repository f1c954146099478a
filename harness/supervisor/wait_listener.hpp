#pragma once

#include "harness/supervisor/activity.hpp"

#include <optional>

#include <sys/types.h>

namespace usbox {

// How things stand with a run that waits, or that has waited. An interactor counts as a part of the run.
struct WaitReport {
    bool is_waiting = true;
    CpuShare cost;
    Bytes memory; // With the files that it has written.
    Tasks tasks;
    std::optional<uid_t> uid; // That its box has leased.
};

// Hears of the runs of one supervisor, on that supervisor's thread.
class WaitListener {
public:
    enum class Answer : std::uint8_t {
        go_on,
        start_afresh, // The run is ended, and its work is done again as it is after a pause.
    };

    WaitListener() = default;
    WaitListener(const WaitListener&) = delete;
    WaitListener& operator=(const WaitListener&) = delete;
    virtual ~WaitListener() = default;

    // Called at each look, from the first at which the run waits. It must not block.
    virtual Answer on_look(const WaitReport& report) = 0;
    // Called once a run that was reported has ended. It may block.
    virtual void on_end() = 0;
};

} // namespace usbox
