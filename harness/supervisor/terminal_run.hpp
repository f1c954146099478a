#pragma once

#include "harness/supervisor/input_watch.hpp"
#include "harness/supervisor/run.hpp"
#include "harness/supervisor/screen.hpp"
#include "harness/supervisor/wait_watch.hpp"

namespace usbox {

// A run whose three streams are a terminal, at which a typist sits. What the terminal shows goes to the job's
// `output`.
class TerminalRun final : private OutputSink {
public:
    TerminalRun(const Job& job, const TerminalUse& use, unsigned cores, Decision& decision);

    // Returns when the program has ended. The cause is in the decision.
    Outcome hold(const os::Doorbell& doorbell, WaitWatch& waits);
    // Whether the program may have been waiting for input, unseen, when it was last looked at.
    [[nodiscard]] bool was_blind() const { return watch_.is_blind(); }

private:
    void write(std::string_view bytes) override;
    // False if there was nothing to take.
    bool take_output();
    void look(Clock::time_point now);

    Job job_;
    Typist& typist_;
    Decision& decision_;
    Terminal terminal_;
    Screen screen_;
    Outlet outlet_;
    InputWatch watch_;
    Run run_;
    Clock::time_point last_look_;
    Duration interval_{}; // Until the next.
    bool is_stopped_ = false;
};

} // namespace usbox
