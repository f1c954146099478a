#pragma once

#include "harness/judge/judge_run.hpp"
#include "harness/judge/output_check.hpp"
#include "harness/judge/step_invocation.hpp"
#include "harness/judge/typists.hpp"

namespace usbox {

// Runs one step of a test, and finds its verdict. How it ended is judged first, unless an interactor had
// already rejected it; then the interactor's decision counts, and last what it printed and wrote.
class StepRun {
public:
    // A judge's staff message and credit go straight into `result`. `files` are in the working folder.
    StepRun(const Plan& plan, const Step& step, const Test& test, std::span<const Placement> files,
            Executor& executor, EventLog& log, TestEvidence& result);

    // With `proposals`, expected files are to be written rather than compared.
    StepVerdict run(std::vector<Proposal>* proposals);
    // What is wrong with its output, even if it did not end well.
    std::optional<StepVerdict> check_output(std::vector<Proposal>* proposals);

    [[nodiscard]] Question question() const;

    // False if its file could not be run.
    [[nodiscard]] bool has_started() const { return has_started_; }
    [[nodiscard]] const Execution& execution() const { return execution_; }
    // All of its stdout, if the step looks at that.
    [[nodiscard]] std::string_view output() { return execution_.output.bytes(); }
    [[nodiscard]] const Limits& limits() const { return invocation_.get().limits; }

private:
    std::optional<JudgeRun::Interaction> execute();
    void execute_on_terminal(const Participant& program);
    [[nodiscard]] StepVerdict explain(const CannotStart& failure) const;
    std::optional<StepVerdict> check_ending(const std::optional<Ending>& ending);
    // These return a judge's objection, if it has one.
    std::optional<std::string> heed(const JudgeDecision& decision, std::string_view role);
    std::optional<std::string> ask_checker(std::string_view expected, std::string_view actual);

    [[nodiscard]] const Bindings& bindings() const { return invocation_.get().bindings; }
    [[nodiscard]] SourceText input() const;
    [[nodiscard]] SourceText answer() const;

    const Plan& plan_;
    const Step& step_;
    const Test& test_;
    Executor& executor_;
    EventLog& log_;
    TestEvidence& result_;
    StepInvocation invocation_;
    Execution execution_;
    std::optional<DialogueTypist> dialogue_;
    bool has_started_ = false;
};

} // namespace usbox
