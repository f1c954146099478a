#pragma once

// Under `landlock` isolation, only a box that redirects has a /tmp and a /dev/shm, and it is the slower. So:
//
//   1. Work is first done in an ordinary box.
//   2. If it fails there, other than at a limit, it is done again in a box that redirects.
//   3. That second attempt counts only if it used those folders. Otherwise the first stands.
//
// Work in which a warm start may have decided a run is done again, with every start cold.

#include "harness/launch/stage.hpp"
#include "harness/supervisor/supervisor.hpp"

#include <functional>
#include <optional>

namespace usbox {

// Thrown through a job when the user stops the harness.
struct Interruption {};

// The sandbox was ready, but the kernel would not run the program's file.
class ExecFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// Other work kept the program from the CPUs for too long.
class Starvation : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The host ran out of memory or processes during a run.
class HostShortage : public BoxFailure {
public:
    using BoxFailure::BoxFailure;
};

// The program ran out of time while the harness was stopped or frozen.
class Pause : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// One run's outcome, whose cause can only be a Violation, and what the program printed.
struct Execution {
    // Keeps the whole of each stream that is to be compared.
    explicit Execution(const std::filesystem::path& spool_folder, bool whole_output = false,
                       bool whole_errors = false)
        : output(whole_output ? Spool::Keep::all : Spool::Keep::ends, spool_folder),
          errors(whole_errors ? Spool::Keep::all : Spool::Keep::ends, spool_folder) {}
    explicit Execution(const Host& host) : Execution(host.folder()) {}

    Outcome outcome;
    Spool output;
    Spool errors;
};

// One thread's box and supervisor. Any std::runtime_error from it is a harness error.
class Worker {
public:
    // A `companion` runs a second box within this worker's `work`, and redirects whenever this one does.
    Worker(Host& host, std::stop_token interrupt, Worker* companion = nullptr)
        : host_(host), supervisor_(host.capacity().cores, std::move(interrupt)), companion_(companion) {}

    // Calls `work` with the box freshly prepared, and returns the result of the attempt that counts. It
    // starts afresh after a pause, and once with a new box if the box fails.
    template <std::invocable Work>
    auto in_fresh_box(const Stage& stage, std::span<const Placement> files, const Limits& limits, Work work) {
        using Result = std::invoke_result_t<Work>;
        if constexpr (std::is_void_v<Result>) {
            settle([&] {
                prepare(stage, files, limits);
                work();
                review(false);
            });
        } else {
            std::optional<Result> counted;
            settle([&] {
                prepare(stage, files, limits);
                Result result = work();
                review(false);
                counted = std::move(result);
            });
            return std::move(counted).value();
        }
    }
    // From now on, the first attempt redirects. It is for work whose success proves nothing.
    void always_redirect();

    // For a second box within another worker's `work`, which is tried again if this one fails.
    void prepare(const Stage& stage, std::span<const Placement> files, const Limits& limits);

    // These are for within `work`.
    [[nodiscard]] Job job(const Command& command, const Limits& limits, Execution& execution, EventLog& log) {
        return {*box_, command, limits, execution.output, execution.errors, log};
    }
    [[nodiscard]] Supervisor& supervisor() { return supervisor_; }
    // Throws for any cause but a Violation.
    void raise_faults(const Outcome& outcome);
    // To be called once the runs have ended, and before anything is kept of them. It leaves `work`, by an
    // exception of its own, if the attempt does not count.
    void review(bool has_failed);
    // For when a run has failed. Throws if the sandbox may be why: it refused what another mode allows, or
    // `errors` complain of a file that it hides.
    void raise_refusals(std::string_view errors) const;
    void execute(const Command& command, const Limits& limits, std::string_view input, Execution& execution,
                 EventLog& log);
    [[nodiscard]] const Box& box() const { return *box_; }
    // Adds the slots that follow from the box and the limits.
    void bind(Bindings& bindings, const Limits& limits) const;
    // Fills the templates, and has the stage find the program.
    [[nodiscard]] Command command(const Stage& stage, const CommandLine& line,
                                  std::span<const Template> arguments,
                                  std::span<const Environment* const> environments, const Bindings& bindings,
                                  std::span<const Placement> files) const;

    [[nodiscard]] const Host& host() const { return host_; }

private:
    // What is known of one call of `work`.
    struct Attempt {
        bool has_failed = false;
        bool ended_at_a_limit = false;
        bool has_used_tmp = false;
        bool had_a_call_interrupted = false;
    };

    void settle(const std::function<void()>& work);
    [[nodiscard]] bool counts_when_redirected(const std::function<void()>& work);
    void attempt(const std::function<void()>& work);
    [[nodiscard]] bool deserves_second_attempt() const;
    [[nodiscard]] bool has_used_tmp() const;
    [[nodiscard]] bool had_a_call_interrupted() const;
    [[noreturn]] void raise(const Fault& fault);
    void redirect(Redirection redirection);
    void allow_warm_starts(bool are_allowed);
    // Leaves `work` if a warm start may have decided the outcome.
    void review_warm_start(const Outcome& outcome) const;

    Host& host_;
    Supervisor supervisor_;
    Worker* companion_;
    std::unique_ptr<Box> box_;
    std::unique_ptr<Box> other_box_; // Of the other kind than `redirection_`.
    Redirection redirection_ = Redirection::off;
    Redirection first_redirection_ = Redirection::off;
    Attempt attempt_;
    bool is_second_attempt_ = false;
    int interrupted_attempts_ = 0;
    bool may_start_warm_ = false;
};

} // namespace usbox
