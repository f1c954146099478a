#pragma once

#include "harness/cli/commands.hpp"
#include "reports/terminal.hpp"

#include <mutex>
#include <thread>

namespace usbox {

// Shows a run on stdout. On a terminal it keeps the progress moving while no test ends. Thread-safe.
class LiveTerminal {
public:
    explicit LiveTerminal(const SuiteOptions& options);

    void operator()(const Event& event);
    // For when something else is to be printed.
    void erase_progress();

private:
    bool shows_logs_;
    std::mutex mutex_;
    TerminalReporter reporter_;
    std::jthread ticker_;
};

} // namespace usbox
