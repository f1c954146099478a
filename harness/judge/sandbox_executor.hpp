#pragma once

#include "harness/judge/executor.hpp"

namespace usbox {

class Coverage;

// Runs each side in a box of its own.
class SandboxExecutor final : public Executor {
public:
    SandboxExecutor(Host& host, const std::stop_token& interrupt)
        : judge_(host, interrupt), program_(host, interrupt, &judge_) {}

    void in_fresh_folder(const Stage& stage, std::span<const Placement> files, const Limits& limits,
                         const std::function<void()>& work) override;
    void begin_recording() override { program_.always_redirect(); }
    void prepare_judge(const Stage& stage, std::span<const Placement> files, const Limits& limits) override;

    void bind(Side side, Bindings& bindings, const Limits& limits) const override;
    [[nodiscard]] std::string working_path() const override { return program_.box().paths().work; }
    [[nodiscard]] const std::filesystem::path& spool_folder() const override;

    void run(Side side, const Participant& participant, std::string_view input) override;
    void run_on_terminal(const Participant& program, const TerminalUse& use) override;
    bool converse(const Participant& program, const Participant& interactor,
                  const std::function<bool(const Exit&)>& goes_on) override;

    void review(bool has_failed) override { program_.review(has_failed); }
    void raise_refusals(std::string_view errors) const override;

    [[nodiscard]] WrittenFile read_file(Side side, const std::string& name) const override;
    [[nodiscard]] std::vector<std::string> list_folder(Side side, const std::string& name) const override;
    std::optional<std::string> take_sanitizer_report() override;

    // From now on `listener`, unless it is null, hears of each tested program that waits.
    void report_waits_to(WaitListener* listener) { program_.supervisor().report_waits_to(listener); }

    // From now on `coverage`, unless it is null, gets the counts that the tested programs leave.
    void send_counts_to(Coverage* coverage) { coverage_ = coverage; }

    // From now on, runs start warm only if `startup` and the host allow it.
    void start_runs(Startup startup) {
        startup_ = startup;
        has_run_warm_ = false;
    }
    // Whether any run that counted has, since `start_runs`.
    [[nodiscard]] bool has_run_warm() const { return has_run_warm_; }

    // As the last run left it.
    [[nodiscard]] const os::Fd& working_folder(Side side) const {
        return worker(side).box().scratch().work();
    }

private:
    [[nodiscard]] Command command_for(const Invocation& invocation, const Worker& worker) const;
    void note_start(const Worker& worker);
    [[nodiscard]] Command command_of_program(const Invocation& invocation) const;
    void raise_faults_of_program(const Outcome& outcome, const Command& command);
    [[nodiscard]] const Worker& worker(Side side) const { return side == Side::program ? program_ : judge_; }

    Worker judge_;
    Worker program_;
    Coverage* coverage_ = nullptr;
    Startup startup_ = Startup::warm;
    bool has_run_warm_ = false;
    bool has_a_judge_ = false; // In the test at hand.
};

} // namespace usbox
