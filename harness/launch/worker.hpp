#pragma once

#include "harness/launch/stage.hpp"
#include "harness/supervisor/supervisor.hpp"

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

// A program tried to use /tmp or /dev/shm, so its worker has changed to a box that redirects them.
class Redirected : public std::runtime_error {
public:
    Redirected() : std::runtime_error("the program needs a /tmp of its own") {}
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
    Worker(Host& host, std::stop_token interrupt)
        : host_(host), supervisor_(host.capacity().cores, std::move(interrupt)) {}

    // Calls `work` with the box freshly prepared. It does so again after a pause or a redirection, and once
    // with a new box if the box fails.
    template <std::invocable Work>
    auto in_fresh_box(const Stage& stage, std::span<const Placement> files, const Limits& limits, Work work) {
        constexpr int most_pauses = 8;
        int pauses = 0;
        bool has_failed = false;
        redirect(Redirection::off);
        while (true) {
            try {
                prepare(stage, files, limits);
                return work();
            } catch (const Redirected&) {
                continue;
            } catch (const Pause&) {
                if (++pauses == most_pauses) {
                    throw;
                }
            } catch (const BoxFailure&) {
                box_.reset();
                if (has_failed) {
                    throw;
                }
                has_failed = true;
            }
        }
    }

    // For a second box within another worker's `work`, which is tried again if this one fails.
    void prepare(const Stage& stage, std::span<const Placement> files, const Limits& limits);

    // These are for within `work`.
    [[nodiscard]] Job job(const Command& command, const Limits& limits, Execution& execution, EventLog& log) {
        return {*box_, command, limits, execution.output, execution.errors, log};
    }
    [[nodiscard]] Supervisor& supervisor() { return supervisor_; }
    // Throws for any cause but a Violation.
    void raise_faults(const Outcome& outcome);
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
    [[noreturn]] void raise(const Fault& fault);
    void redirect(Redirection redirection);

    Host& host_;
    Supervisor supervisor_;
    std::unique_ptr<Box> box_;
    Redirection redirection_ = Redirection::off;
};

} // namespace usbox
