#pragma once

#include "harness/runner/stage.hpp"
#include "harness/supervisor/supervisor.hpp"

namespace usbox {

// Thrown through a job when the user stops the harness.
struct Interruption {};

// The sandbox was ready, but the kernel would not run the program's file.
class ExecFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// One run's outcome, whose cause can only be a Violation, and what the program printed.
struct Execution {
    Outcome outcome;
    Spool output;
    Spool errors;
};

// One thread's box and supervisor. Any std::runtime_error from it is a harness error.
class Worker {
public:
    Worker(Host& host, std::stop_token interrupt)
        : host_(host), supervisor_(host.capacity().cores, std::move(interrupt)) {}

    // Calls `work` with the box freshly prepared. If the box fails, calls it once more with a new one.
    template <std::invocable Work>
    auto in_fresh_box(const Stage& stage, std::span<const Placement> files, const Limits& limits, Work work) {
        try {
            prepare(stage, files, limits);
            return work();
        } catch (const BoxFailure&) {
            box_.reset();
        }
        prepare(stage, files, limits);
        return work();
    }

    // These are for within `work`.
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
    void prepare(const Stage& stage, std::span<const Placement> files, const Limits& limits);

    Host& host_;
    Supervisor supervisor_;
    std::unique_ptr<Box> box_;
};

} // namespace usbox
