#include "harness/judge/test_run.hpp"

#include "harness/judge/call_check.hpp"
#include "harness/judge/case_reruns.hpp"
#include "harness/judge/ending.hpp"
#include "harness/judge/expected_ending.hpp"
#include "harness/judge/margins.hpp"
#include "harness/judge/step_run.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Of each stream, for a test that fails.
constexpr std::size_t excerpt_size = std::size_t{4} << 10;
// Of a framework's, which are cut once its tracebacks are out of them.
constexpr std::size_t framework_excerpt_size = std::size_t{64} << 10;

// The working folder must have room for the step with the largest disk limit.
Limits widest_limits(const Entry& entry) {
    Limits limits = entry.steps.front().limits;
    for (const Step& step : entry.steps) {
        if (limits.disk && step.limits.disk) {
            limits.disk = std::max(limits.disk, step.limits.disk);
        } else {
            limits.disk.reset();
        }
    }
    return limits;
}

// Times add up over the steps, and memory is the greatest.
void add_usage(const Outcome& outcome, const Limits& limits, TestEvidence& result) {
    result.usage.wall += outcome.usage.wall;
    result.usage.cpu += outcome.usage.cpu;
    result.usage.delay += outcome.usage.delay;
    result.usage.memory = std::max(result.usage.memory, outcome.usage.memory);
    result.allowance.wall += limits.wall.value_or(Duration{});
    result.allowance.cpu += limits.cpu.value_or(Duration{});
    result.allowance.memory = std::max(result.allowance.memory, limits.memory.value_or(Bytes{}));
    if (!result.near_limit) {
        result.near_limit = limit_nearly_reached(outcome, limits);
    }
}

std::vector<TestEvidence> without_running(const Entry& entry, const Test& test, const StepVerdict& verdict) {
    TestEvidence result{.name = test.name};
    record(verdict, entry.verdicts, result);
    return for_each_case(entry, std::move(result));
}

class TestRun {
public:
    TestRun(const Plan& plan, const Test& test, Executor& executor, Updater* updater, EventLog& log)
        : plan_(plan), entry_(plan.entry), test_(test), executor_(executor), updater_(updater), log_(log),
          result_{.name = test.name} {}

    void run(std::span<const Placement> files) {
        for (std::size_t index = 0;; ++index) {
            const Step& step = entry_.steps[index];
            const bool is_last = index + 1 == entry_.steps.size();
            StepRun& run = last_run_.emplace(plan_, step, test_, files, executor_, log_, result_);
            StepVerdict found = run.run(updater_ != nullptr ? &proposals_ : nullptr);
            note_outcome(run);
            bool as_expected = meets_expectation(step, run, found);
            if (!as_expected || found.verdict != Verdict::ok || result_.exit != Exit(Exited{0})) {
                has_met_a_failure_ = true;
            }
            if (as_expected && !is_last) {
                continue;
            }
            if (!is_last && stops_as_the_test_expects(found.verdict)) {
                as_expected = true;
            }
            if (entry_.steps.size() > 1 && found.verdict != Verdict::ok) {
                found.message.insert(0, fmt::format("step {}: ", index + 1));
            }
            if (!as_expected) {
                found.explanation.question = run.question();
            }
            record(std::move(found), step.expect.verdicts, as_expected, result_);
            reached_the_end_ = is_last;
            return;
        }
    }

    // Either of these is called once, after `run`.
    Trial conclude() {
        executor_.review(has_met_a_failure_);
        if (!result_.falls_short()) {
            write_expected_files();
        }
        Trial trial;
        if (result_.falls_short()) {
            keep_streams(excerpt_size);
            executor_.raise_refusals(result_.errors);
            trial.is_doubtful = load_may_have_decided_;
        } else if (entry_.keeps_output) {
            result_.output = last_run_->output();
        }
        trial.results.push_back(std::move(result_));
        return trial;
    }

    FrameworkRun conclude_framework() {
        executor_.review(has_met_a_failure_);
        FrameworkRun run{.was_reached = reached_the_end_, .is_doubtful = load_may_have_decided_};
        keep_streams(framework_excerpt_size);
        if (reached_the_end_ && result_.verdict == Verdict::ok) {
            read_reports(*entry_.report, executor_, run);
            if (!run.problem.empty()) {
                check_for_missing_framework(entry_.steps.back(), result_.errors, plan_.suite.languages);
            } else if (std::ranges::none_of(run.cases, &UnitCase::went_wrong)) {
                write_expected_files();
            }
        }
        const bool has_failed = result_.falls_short() || !run.problem.empty() ||
                                std::ranges::any_of(run.cases, &UnitCase::went_wrong);
        if (has_failed) {
            executor_.review(true);
            run.fault = refusal();
        }
        run.result = std::move(result_);
        return run;
    }

private:
    // Why the sandbox may have made the run fail. Empty if it cannot have.
    [[nodiscard]] std::string refusal() const {
        try {
            executor_.raise_refusals(result_.errors);
        } catch (const std::runtime_error& error) {
            return visible_line(error.what());
        }
        return {};
    }

    void note_outcome(const StepRun& run) {
        const Outcome& outcome = run.execution().outcome;
        result_.exit.reset();
        if (run.has_started()) {
            result_.exit = outcome.exit;
            add_usage(outcome, run.limits(), result_);
            load_may_have_decided_ = load_may_have_decided_ || load_may_have_decided(outcome);
        }
    }

    // True too if no exit code or signal is named.
    [[nodiscard]] bool ended_as(const std::optional<Ending>& ending) const {
        return !ending || (result_.exit && matches(*ending, *result_.exit));
    }

    // Adds to the message why a verdict of the expected kind is not enough.
    bool meets_expectation(const Step& step, StepRun& run, StepVerdict& found) const {
        if (!step.expect.verdicts.contains(found.verdict)) {
            return false;
        }
        if (found.verdict == Verdict::ok) {
            return true;
        }
        const std::optional<Ending> ending = expected_ending(plan_, step, test_);
        // Beside a verdict such as runtime_error, an exit code or signal narrows what is expected.
        if (!compares_output(step.expect) && !ended_as(ending)) {
            found.message += "; expected " + to_string(ending.value());
            return false;
        }
        // A failure that the suite describes so exactly may have expected output too.
        if (ending && found.verdict == Verdict::runtime_error) {
            if (auto fault = run.check_output(nullptr)) {
                found.message += "; " + fault->message;
                found.explanation = std::move(fault->explanation);
                return false;
            }
        }
        return true;
    }

    // A test that is meant to fail may do so before its last step.
    [[nodiscard]] bool stops_as_the_test_expects(Verdict verdict) const {
        return verdict != Verdict::ok && entry_.verdicts.contains(verdict) &&
               ended_as(expected_ending(plan_, entry_.steps.back(), test_));
    }

    void keep_streams(std::size_t size) {
        result_.output = last_run_->execution().output.excerpt(size);
        result_.errors = last_run_->execution().errors.excerpt(size);
    }

    void write_expected_files() {
        for (const Proposal& proposal : proposals_) {
            if (auto conflict = updater_->accept(proposal, test_)) {
                record({.verdict = Verdict::wrong_answer, .message = std::move(*conflict)}, entry_.verdicts,
                       false, result_);
            }
        }
    }

    const Plan& plan_;
    const Entry& entry_;
    const Test& test_;
    Executor& executor_;
    Updater* updater_;
    EventLog& log_;
    TestEvidence result_;
    std::optional<StepRun> last_run_;
    bool reached_the_end_ = false;
    bool has_met_a_failure_ = false; // Even one that is expected.
    bool load_may_have_decided_ = false;
    std::vector<Proposal> proposals_;
};

Trial run_steps(const Plan& plan, const Test& test, Executor& executor, Updater* updater, EventLog& log) {
    std::span<const Placement> files = plan.files;
    std::vector<Placement> with_own_files;
    if (test.data && !test.data->files.empty()) {
        with_own_files = overlay(plan.files, plan.fixed.copies_of(test.data->files, plan.entry.input_form));
        files = with_own_files;
    }
    std::optional<CallRequest> request;
    if (test.call) {
        with_own_files = overlay(plan.files, {request.emplace(plan, test).file()});
        files = with_own_files;
    }
    Trial trial;
    executor.in_fresh_folder(*plan.stage, files, widest_limits(plan.entry), [&] {
        TestRun run(plan, test, executor, updater, log);
        run.run(files);
        trial = run.conclude();
    });
    return trial;
}

// So many pauses in a row are likelier to be the harness's own waits for a CPU.
bool may_come_of_load(const std::exception& error) {
    return dynamic_cast<const Starvation*>(&error) != nullptr ||
           dynamic_cast<const HostShortage*>(&error) != nullptr ||
           dynamic_cast<const Pause*>(&error) != nullptr;
}

// What a step expects of its whole run does not hold for a run of some cases.
bool can_run_cases_apart(const Plan& plan) {
    const Step& step = plan.entry.steps.back();
    const Expectation& expect = step.expect;
    const bool expects_text = expect.output || expect.errors || !expect.files.empty();
    return !plan.does_nothing && !expects_text && !step.checker && !step.interactor &&
           expect.verdicts == std::set{Verdict::ok};
}

Trial run_framework(const Plan& plan, const Test& test, Executor& executor, Updater* updater, EventLog& log) {
    FrameworkHooks hooks(plan, executor, log);
    const auto run_once = [&](const CaseSelection* selection) {
        const bool is_hooked = selection != nullptr || hooks.reads_marks();
        const std::vector<Placement> files = is_hooked ? hooks.files_for(selection) : plan.files;
        FrameworkRun ended;
        executor.in_fresh_folder(*plan.stage, files, widest_limits(plan.entry), [&] {
            Entry entry = plan.entry;
            if (is_hooked) {
                entry.steps.back() = hooks.step_for(selection);
            }
            const Plan own = plan.with_entry(entry);
            TestRun run(own, test, executor, updater, log);
            run.run(files);
            ended = run.conclude_framework();
            ended.was_steered =
                selection != nullptr &&
                executor.read_file(Side::program, steered_file).state == WrittenFile::State::regular;
        });
        return ended;
    };

    // A fault in a further run must not cost the results that earlier ones gave.
    const auto rerun = [&](const CaseSelection& selection) -> FrameworkRun {
        try {
            return run_once(&selection);
        } catch (const std::exception& error) {
            return {.was_reached = false,
                    .is_doubtful = may_come_of_load(error),
                    .fault = visible_line(error.what())};
        }
    };

    Framework framework{.may_have_secrets = plan.entry.report->reference.empty() && hooks.may_hide_cases()};
    if (can_run_cases_apart(plan)) {
        framework.rerun = rerun;
    }
    return judge_cases(plan.entry, run_once(nullptr), framework);
}

} // namespace

Trial run_test(const Plan& plan, const Test& test, Executor& executor, Updater* updater, EventLog& log) {
    if (plan.obstacle || plan.entry.steps.empty()) {
        StepVerdict verdict = plan.obstacle.value_or(StepVerdict{});
        if (test.call) {
            verdict.explanation.question = question_of(call_of(plan, test), std::nullopt);
        }
        return {without_running(plan.entry, test, verdict)};
    }
    if (updater != nullptr) {
        executor.begin_recording();
    }
    try {
        if (plan.entry.report) {
            return run_framework(plan, test, executor, updater, log);
        }
        return run_steps(plan, test, executor, updater, log);
    } catch (const std::exception& error) {
        const StepVerdict fault{.verdict = Verdict::harness_error, .message = visible_line(error.what())};
        return {.results = without_running(plan.entry, test, fault), .is_doubtful = may_come_of_load(error)};
    }
}

} // namespace usbox
