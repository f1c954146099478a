#pragma once

#include "harness/supervisor/absence.hpp"
#include "harness/supervisor/enforcer.hpp"
#include "harness/supervisor/outlet.hpp"
#include "harness/supervisor/sampler.hpp"
#include "harness/supervisor/watchdog.hpp"

namespace usbox {

// A program to run in a prepared box.
struct Job {
    Box& box;
    const Command& command;
    const Limits& limits;
    OutputSink& output;
    OutputSink& errors;
    EventLog& log;
    bool waits_for_clock = false; // Its wall limit counts only from `start_clock`.
};

// One program, from its start to its outcome, as a part of somebody's poll loop.
class Run {
public:
    static constexpr std::size_t descriptor_count = 3;
    using Descriptors = std::span<pollfd, descriptor_count>;

    Run(const Job& job, unsigned cores, Decision& decision);

    // `output` takes the place of the job's own stdout, unless it is -1.
    void start(int input, Bytes input_size, int output = -1);
    void start_on_terminal(int terminal);
    void start_clock();
    // For time that the program spent waiting for the harness.
    void put_off_deadline(Duration time) { kept_waiting_ += time; }
    void fill(Descriptors fds) const;
    [[nodiscard]] Clock::time_point next_due() const;
    // Does what the poll or the clock calls for. True once the program has ended, and been reaped.
    bool attend(Descriptors fds);
    // Ends it without a grace period, if a decision has been taken.
    void hurry(std::string_view why);
    // Ends it at once, for a reason of the harness's own.
    void abandon(const Fault& fault);

    [[nodiscard]] const Box& box() const { return job_.box; }
    [[nodiscard]] const Sample& last_sample() const { return sampler_.last_sample(); }
    [[nodiscard]] bool has_started() const { return started_; }
    // Without its cause, which the decision holds.
    [[nodiscard]] const Outcome& outcome() const { return outcome_; }

private:
    void conclude();
    protocol::Ended finish();
    void notice_start(Clock::time_point now);
    void check_limits(Clock::time_point now);
    void check_output();
    void check_deadline(Clock::time_point now);
    void measure_delay(Clock::time_point now);
    bool may_overrun(Clock::time_point now);

    template <typename Reason>
    void decide(const std::optional<Reason>& reason) {
        if (reason) {
            decision_.take(*reason);
        }
    }

    Job job_;
    Decision& decision_;
    std::array<Outlet, 2> outlets_;
    Watchdog watchdog_;
    Sampler sampler_;
    Enforcer enforcer_;
    Outcome outcome_;
    Clock::time_point requested_ = Clock::now();
    Clock::time_point looked_ = requested_;
    Clock::time_point started_at_ = requested_;
    Absence absence_;
    Duration delay_{};
    Duration kept_waiting_{};
    bool started_ = false;
    bool overrunning_ = false;
};

} // namespace usbox
