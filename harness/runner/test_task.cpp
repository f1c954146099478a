#include "harness/runner/test_task.hpp"

#include "harness/launch/tree_copy.hpp"
#include "harness/runner/fairness.hpp"
#include "harness/runner/gating.hpp"
#include "harness/runner/generated_run.hpp"
#include "harness/runner/reported_mistakes.hpp"
#include "harness/suite/gates.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// The executor outlives the listener, and serves others afterwards.
class ScopedExecution {
public:
    ScopedExecution(SandboxExecutor& executor, WaitListener* listener, Startup startup)
        : executor_(executor) {
        executor_.report_waits_to(listener);
        executor_.start_runs(startup);
    }
    ScopedExecution(const ScopedExecution&) = delete;
    ScopedExecution& operator=(const ScopedExecution&) = delete;
    ~ScopedExecution() {
        executor_.report_waits_to(nullptr);
        executor_.start_runs(Startup::warm);
    }

private:
    SandboxExecutor& executor_;
};

struct Started {
    std::vector<TestEvidence> results;
    bool was_warm = false;
};

// By the rules in warm_trust.hpp.
std::vector<TestEvidence> run_with_cold_check(const BatchContext& batch, std::size_t index, WarmTrust& trust,
                                              const EventLog& log,
                                              const std::function<Started(Startup)>& run) {
    // A second run would hide what --repeat is there to find, and no failure would show that an update is
    // wrong.
    if (trust.is_lost() || batch.options.repeat > 1 || batch.options.update_expected) {
        return run(Startup::cold).results;
    }
    Started first = run(Startup::warm);
    if (!first.was_warm) {
        return std::move(first.results);
    }
    batch.resources.has_used_warm_starts = true;
    const Test& test = batch.suite.tests[index];
    const Entry& entry = batch.suite.entries[test.entry];
    const std::optional<Shortfall> shortfall = shortfall_of(first.results);
    const bool is_in_doubt = shortfall && !trust.is_vouched_for(test.entry, index, *shortfall);
    if (!is_in_doubt && !is_sampled_answer(entry, test)) {
        trust.note_warm_result(index);
        return std::move(first.results);
    }
    log.write(Component::sandbox, [] { return "checking that with a cold start"; });
    Started second = run(Startup::cold);
    if (!are_alike(first.results, second.results, entry)) {
        log.write(Component::sandbox,
                  [] { return "the two runs differ, so all of this submission's are to be cold"; });
        trust.lose();
    } else if (shortfall) {
        trust.note_borne_out(test.entry, index, *shortfall);
    }
    return std::move(second.results);
}

void log_verdicts(const EventLog& log, std::span<const TestEvidence> results) {
    for (const TestEvidence& result : results) {
        log.write(Component::sandbox, [&] {
            const std::string_view verdict = result.verdict ? name_of(*result.verdict) : "none";
            if (result.message.empty()) {
                return fmt::format("verdict: {}", verdict);
            }
            return fmt::format("verdict: {}: {}", verdict, result.message);
        });
    }
}

void keep_working_folder(const Plan& plan, std::span<const TestEvidence> results,
                         const SandboxExecutor& executor, const std::filesystem::path& copy) {
    const bool has_run = plan.stage && !plan.entry.steps.empty() && !plan.does_nothing &&
                         std::ranges::count(results, Status::error, &TestEvidence::status) == 0;
    if (has_run) {
        std::filesystem::remove_all(copy);
        std::filesystem::create_directories(copy);
        copy_tree(executor.working_folder(Side::program), copy, mebibytes(4096));
    }
}

bool has_known_failure(const Entry& entry, const Test& test) {
    if (entry.report) {
        return entry.gates && !entry.gates->known_failures.empty();
    }
    return reason_for_known_failure(entry, test.name) != nullptr;
}

} // namespace

std::vector<TestEvidence> run_test_task(const BatchContext& batch, const Submission& submission,
                                        const Plan& plan, std::size_t index, WarmTrust& trust) {
    const RunOptions& options = batch.options;
    const Test& test = batch.suite.tests[index];
    // What a known failure prints is wrong, and must not become what is expected.
    const bool updates = options.update_expected && !has_known_failure(plan.entry, test);
    Updater* updater = updates ? &batch.updater : nullptr;
    const auto loan = batch.resources.executors.borrow();
    SandboxExecutor& executor = *loan;
    executor.send_counts_to(options.coverage);
    std::vector<TestEvidence> results;
    batch.logged(submission.origin.id, test.name, [&](EventLog& log) {
        const auto fairly = [&](const EventLog& own_log, const std::function<Trial()>& trial) {
            return run_with_cold_check(batch, index, trust, own_log, [&](Startup startup) {
                Started started;
                started.results = run_fairly(batch.machine, own_log, [&](WaitListener* listener) {
                    const ScopedExecution scope(executor, listener, startup);
                    Trial tried = trial();
                    started.was_warm = executor.has_run_warm();
                    return tried;
                });
                return started;
            });
        };
        const auto run = [&]() -> std::vector<TestEvidence> {
            if (plan.entry.generator) {
                return {run_generated(plan, test, executor, fairly, log)};
            }
            return fairly(log, [&] { return run_test(plan, test, executor, updater, log); });
        };
        // Retries would hide what --repeat is there to find.
        results = options.repeat > 1 ? run_repeatedly(options.repeat, run)
                                     : run_with_retries(plan.entry, submission.role, run);
        log_verdicts(log, results);
    });
    if (plan.entry.generator) {
        note_reported_mistakes(plan, test_behind(plan.entry, test, results.front()), results);
    } else {
        note_reported_mistakes(plan, test, results);
    }
    if (options.keep_folder) {
        keep_working_folder(plan, results, executor, *options.keep_folder);
    }
    return results;
}

} // namespace usbox
