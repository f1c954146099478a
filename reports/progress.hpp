#pragma once

#include "harness/model/event.hpp"
#include "reports/style.hpp"

namespace usbox {

// The bar at the foot of a terminal, and what is running beneath it.
class Progress {
public:
    Progress(const SuiteStarted& started, Clock::time_point now);

    void note(const WorkerBusy& busy, Clock::time_point now);
    void note(const TestFinished& finished);
    void note(const SheetFinished& finished);

    // Closed lines, none of which wraps: it could not be erased.
    [[nodiscard]] std::string text(const TerminalStyle& style, Clock::time_point now) const;

private:
    struct Task {
        std::string name; // Empty while the worker is idle.
        Clock::time_point since;
    };

    [[nodiscard]] std::string time_left(Clock::time_point now) const;

    Clock::time_point started_;
    std::size_t tests_;
    std::size_t submissions_;
    std::size_t tests_done_ = 0;
    std::size_t submissions_done_ = 0;
    std::size_t failed_ = 0;
    std::vector<Task> tasks_;
};

} // namespace usbox
