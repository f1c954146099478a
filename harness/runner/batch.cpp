#include "harness/runner/batch.hpp"

#include "harness/build/call_builds.hpp"
#include "harness/launch/tree_copy.hpp"
#include "harness/runner/diagnoser.hpp"
#include "harness/runner/evidence.hpp"
#include "harness/runner/fairness.hpp"
#include "harness/runner/job_graph.hpp"
#include "harness/runner/reported_mistakes.hpp"
#include "harness/runner/result_cache.hpp"
#include "harness/runner/skipping.hpp"
#include "harness/runner/submitted_build.hpp"

#include <algorithm>
#include <atomic>
#include <shared_mutex>

#include <fmt/core.h>

namespace usbox {
namespace {

using Role = Submission::Role;

unsigned workers_that_fit(const Suite& suite, const os::Capacity& capacity) {
    Bytes hungriest = mebibytes(16);
    for (const Entry& entry : suite.entries) {
        for (const Step& step : entry.steps) {
            hungriest = std::max(hungriest, step.limits.memory.value_or(Bytes{}));
        }
    }
    for (const Program& program : suite.programs) {
        hungriest = std::max(hungriest, program.limits.memory.value_or(Bytes{}));
    }
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(capacity.memory_bytes / hungriest.count, 1, capacity.cpus));
}

std::size_t longest_name(const Suite& suite) {
    std::size_t longest = 0;
    for (const Test& test : suite.tests) {
        longest = std::max(longest, test.name.size());
    }
    return longest;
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

// One submission on its way through the suite. A task writes only its own item of these lists, and reads
// only those of the tasks that it waited for.
struct SubmissionState {
    struct EntryState {
        std::optional<Plan> plan; // Empty if its tests are skipped.
        TestEvidence skipped;
        std::string key;
        std::atomic<bool> passed = true;
        std::atomic<bool> awaits_diagnosis = false; // Then its plan is kept until the submission closes.
    };

    explicit SubmissionState(const Suite& suite)
        : builds(suite.programs.size()), entries(suite.entries.size()), results(suite.tests.size()),
          undiagnosed(suite.tests.size()) {}

    std::vector<SubmittedBuild> builds;
    std::vector<EntryState> entries;
    ResultsByTest results;
    // Where each test that awaits a diagnosis is stored, so that the diagnosis can be added.
    std::vector<std::optional<ResultCache::Slot>> undiagnosed;
    std::atomic<bool> timed_out = false;
};

// Closing a submission frees all that it held, so memory does not grow with the class.
class Batch {
public:
    Batch(Session::Resources& resources, const Suite& suite, std::span<const Submission> submissions,
          const RunOptions& options, const EventSink& events)
        : resources_(resources), suite_(suite), submissions_(submissions), options_(options),
          events_([this, &events](const Event& event) {
              const std::scoped_lock lock(events_mutex_);
              events(event);
          }),
          updater_(events_), cache_(suite, resources.fixed, resources.host.modes(), options),
          states_(submissions.size()), evidence_(submissions.size()) {}

    std::vector<Evidence> run() {
        const std::vector<Task> tasks = lay_out_tasks(suite_, submissions_.size(), scheduler_);
        start_workers();
        if (!options_.fail_fast || !options_.has_failed) {
            const std::stop_callback on_interrupt(resources_.interrupt, [&] { scheduler_.stop(); });
            scheduler_.run(threads_,
                           [&](unsigned thread, Scheduler::Job job) { work_on(tasks[job], thread); });
        }
        // A run that was stopped leaves some submissions open.
        for (std::size_t index = 0; index < evidence_.size(); ++index) {
            if (evidence_[index].tests.empty()) {
                close(index);
            }
        }
        return std::move(evidence_);
    }

private:
    using Kind = Task::Kind;

    void start_workers() {
        const std::size_t most_at_once = submissions_.size() * (suite_.tests.size() + suite_.programs.size());
        const unsigned most = options_.workers.value_or(workers_that_fit(suite_, resources_.host.capacity()));
        threads_ = static_cast<unsigned>(std::clamp<std::size_t>(most_at_once, 1, most));
        while (resources_.boxes.size() < threads_) {
            resources_.boxes.emplace_back(resources_.host, resources_.interrupt);
        }
        const bool is_class = !submissions_.empty() && submissions_.front().is_one_of_many();
        events_(SuiteStarted{.suite = suite_.name,
                             .modes = resources_.host.modes(),
                             .tests = suite_.tests.size(),
                             .submissions = is_class ? submissions_.size() : 0,
                             .workers = threads_,
                             .longest_name = longest_name(suite_)});
    }

    void work_on(const Task& task, unsigned thread) {
        if (options_.announces_work) {
            announce(task, thread);
        }
        try {
            perform(task, resources_.boxes[thread]);
        } catch (const Interruption&) {
            scheduler_.stop();
        }
        if (options_.announces_work) {
            events_(WorkerBusy{.worker = thread});
        }
    }

    void announce(const Task& task, unsigned thread) {
        WorkerBusy busy{.worker = thread};
        std::string name;
        if (task.kind == Kind::test) {
            name = suite_.tests[task.index].name;
        } else if (task.kind == Kind::build || task.kind == Kind::build_own) {
            name = "building " + suite_.programs[task.index].name;
        }
        if (task.kind == Kind::test || task.kind == Kind::build) {
            busy.submission = submissions_[task.submission].origin.id;
        }
        busy.name = name;
        events_(busy);
    }

    void perform(const Task& task, ThreadBoxes& boxes) {
        switch (task.kind) {
        case Kind::build_own:
            build_own(task.index, boxes.builder);
            break;
        case Kind::open:
            states_[task.submission] = std::make_unique<SubmissionState>(suite_);
            break;
        case Kind::build:
            build(task.submission, task.index, boxes.builder);
            break;
        case Kind::open_entry:
            open_entry(task.submission, task.index);
            break;
        case Kind::test:
            test(task.submission, task.index, boxes.executor);
            break;
        case Kind::close_entry:
            if (auto& entry = states_[task.submission]->entries[task.index]; !entry.awaits_diagnosis) {
                entry.plan.reset();
            }
            break;
        case Kind::close:
            diagnose(task.submission, boxes);
            close(task.submission);
            events_(SubmissionFinished{evidence_[task.submission]});
            break;
        }
    }

    // Calls `work` with a log, and passes on what it wrote there.
    template <typename Work>
    void logged(std::string_view submission, const std::string& name, Work work) {
        std::string text;
        EventLog::Sink sink;
        if (options_.logs) {
            sink = [&](std::string_view line) { text += line; };
        }
        EventLog log(sink);
        work(log);
        if (!text.empty()) {
            events_(TestLogged{.submission = submission, .name = name, .log = text});
        }
    }

    // `make` returns the build that it has made, or null.
    template <typename Make>
    void run_build(std::string_view submission, std::size_t program, Make make) {
        const Build* built = nullptr;
        logged(submission, suite_.programs[program].name + ".build", [&](EventLog& log) {
            const std::shared_lock beside_others(machine_);
            built = make(log);
            if (built != nullptr) {
                log.write(Component::sandbox, [&] {
                    return fmt::format("verdict: {}{}", name_of(built->result.verdict),
                                       built->result.cached ? " (cached)" : "");
                });
            }
        });
        if (built != nullptr && built->recipe.build != nullptr) {
            events_(BuildFinished{built->result});
        }
    }

    void build_own(std::size_t program, Worker& worker) {
        std::unique_ptr<Build>& built = resources_.own_builds[program];
        if (built) {
            return;
        }
        run_build("", program, [&](EventLog& log) {
            const Suite& suite = resources_.suite;
            built = resources_.builder.build(make_recipe(suite.programs[program], suite.languages, {}),
                                             worker, log);
            build_drivers(*built, suite_, program, resources_.builder, worker, log);
            return built.get();
        });
    }

    void build(std::size_t index, std::size_t program, Worker& worker) {
        const Submission& submission = submissions_[index];
        if (submission.role == Role::do_nothing) {
            return;
        }
        SubmittedBuild& built = states_[index]->builds[program];
        run_build(submission.origin.id, program, [&](EventLog& log) {
            built = build_submitted(resources_.suite, program, submission, resources_.builder, worker, log);
            if (built.build) {
                build_drivers(*built.build, suite_, program, resources_.builder, worker, log);
            }
            return built.build.get();
        });
    }

    [[nodiscard]] const Build* build_of(const SubmissionState& state, std::size_t program) const {
        if (suite_.programs[program].wanted.empty()) {
            return resources_.own_builds[program].get();
        }
        return state.builds[program].build.get();
    }

    void open_entry(std::size_t submission_index, std::size_t index) {
        const Submission& submission = submissions_[submission_index];
        const Entry& entry = suite_.entries[index];
        SubmissionState& state = *states_[submission_index];
        EntryTurn turn{.mode = resources_.host.modes().isolation, .role = submission.role};
        std::vector<const Build*> builds;
        for (const std::size_t program : entry.programs) {
            if (const Build* built = build_of(state, program)) {
                builds.push_back(built);
            } else {
                turn.lacks_a_build = true;
            }
        }
        for (const std::size_t need : entry.needs) {
            if (!turn.unmet_need && !state.entries[need].passed) {
                turn.unmet_need = need;
            }
        }

        SubmissionState::EntryState& own = state.entries[index];
        if (auto skipped = reason_to_skip(suite_, entry, turn)) {
            own.skipped = std::move(*skipped);
            return;
        }
        const auto stage_for = [&](const StageRequest& request) { return resources_.stages.get(request); };
        own.plan.emplace(
            make_plan(suite_, entry, resources_.fixed, std::move(builds), resources_.own_builds, stage_for));
        own.plan->does_nothing = submission.role == Role::do_nothing;
        own.key = cache_.key_for(submission, *own.plan);
    }

    void test(std::size_t submission, std::size_t index, SandboxExecutor& executor) {
        const Test& test = suite_.tests[index];
        SubmissionState& state = *states_[submission];
        SubmissionState::EntryState& entry = state.entries[test.entry];
        std::vector<TestEvidence>& results = state.results[index];
        if (state.timed_out) {
            results = {
                {.name = test.name, .counts = false, .message = "not run: another test had run out of time"}};
        } else if (entry.plan) {
            results = find_or_run(submission, index, executor);
        } else {
            results = skip(test, entry.skipped);
        }

        if (options_.stops_at_time_limit && is_time_limit(results.front().verdict)) {
            state.timed_out = true;
        }
        if (std::ranges::any_of(results, &TestEvidence::falls_short)) {
            entry.passed = false;
            if (options_.fail_fast) {
                scheduler_.stop();
            }
        }
        events_(TestFinished{.test = index, .results = results});
    }

    [[nodiscard]] std::vector<TestEvidence> skip(const Test& test, TestEvidence reason) const {
        // An earlier test's working folder must not pass for this one's.
        if (options_.keep_folder) {
            std::filesystem::remove_all(*options_.keep_folder);
        }
        reason.name = test.name;
        return for_each_case(suite_.entries[test.entry], std::move(reason));
    }

    std::vector<TestEvidence> find_or_run(std::size_t submission_index, std::size_t index,
                                          SandboxExecutor& executor) {
        const Submission& submission = submissions_[submission_index];
        const Test& test = suite_.tests[index];
        SubmissionState& state = *states_[submission_index];
        SubmissionState::EntryState& entry = state.entries[test.entry];
        const Plan& plan = *entry.plan;
        const ResultCache::Slot slot = cache_.slot_for(submission, entry.key, test);
        if (auto stored = cache_.find(slot, plan.entry)) {
            return std::move(*stored);
        }
        Updater* updater = options_.update_expected ? &updater_ : nullptr;
        std::vector<TestEvidence> results;
        logged(submission.origin.id, test.name, [&](EventLog& log) {
            const auto run_once = [&] { return run_test(plan, test, executor, updater, log); };
            results = run_repeatedly(options_.repeat,
                                     [&] { return run_fairly(machine_, threads_, log, run_once); });
            log_verdicts(log, results);
        });
        note_reported_mistakes(plan, test, results);
        cache_.put(slot, results);
        if (submission.role == Role::student && wants_diagnosis(plan, results)) {
            state.undiagnosed[index] = slot;
            entry.awaits_diagnosis = true;
        }
        if (options_.keep_folder) {
            keep_working_folder(plan, results, executor);
        }
        return results;
    }

    void keep_working_folder(const Plan& plan, std::span<const TestEvidence> results,
                             const SandboxExecutor& executor) const {
        const bool has_run = plan.stage && !plan.entry.steps.empty() && !plan.does_nothing &&
                             std::ranges::count(results, Status::error, &TestEvidence::status) == 0;
        if (has_run) {
            std::filesystem::remove_all(*options_.keep_folder);
            std::filesystem::create_directories(*options_.keep_folder);
            copy_tree(executor.working_folder(Side::program), *options_.keep_folder, mebibytes(4096));
        }
    }

    // In the suite's order and on one thread, so that which tests are run again does not depend on timing.
    void diagnose(std::size_t submission, ThreadBoxes& boxes) {
        SubmissionState& state = *states_[submission];
        Diagnoser diagnoser(resources_, boxes, machine_);
        for (std::size_t index = 0; index < suite_.tests.size(); ++index) {
            if (const std::optional<ResultCache::Slot>& slot = state.undiagnosed[index]) {
                const Test& test = suite_.tests[index];
                diagnoser.diagnose(state.entries[test.entry].plan.value(), test, state.results[index]);
                cache_.put(*slot, state.results[index]);
            }
        }
    }

    void close(std::size_t index) {
        const Submission& submission = submissions_[index];
        std::unique_ptr<SubmissionState> state = std::move(states_[index]);
        if (!state) {
            state = std::make_unique<SubmissionState>(suite_);
        }
        const char* why_unfinished = resources_.interrupt.stop_requested()
                                         ? "not finished: interrupted"
                                         : "not run: stopped at the first failure";
        Evidence& evidence = evidence_[index];
        evidence =
            collect_evidence(suite_, submission, std::move(state->results), {.message = why_unfinished});
        for (std::size_t program = 0; program < suite_.programs.size(); ++program) {
            // The suite's own builds are not a student's concern.
            const std::unique_ptr<Build>& own = resources_.own_builds[program];
            if (own && !submission.is_one_of_many()) {
                record_build(*own, evidence);
            }
            record_build(state->builds[program], evidence);
        }
    }

    Session::Resources& resources_;
    const Suite& suite_;
    std::span<const Submission> submissions_;
    const RunOptions& options_;
    std::mutex events_mutex_;
    EventSink events_;
    Updater updater_;
    ResultCache cache_;
    unsigned threads_ = 1;
    MachineLock machine_;
    Scheduler scheduler_;
    std::vector<std::unique_ptr<SubmissionState>> states_;
    std::vector<Evidence> evidence_;
};

} // namespace

std::vector<Evidence> run_batch(Session::Resources& resources, const Suite& suite,
                                std::span<const Submission> submissions, const RunOptions& options,
                                const EventSink& events) {
    return Batch(resources, suite, submissions, options, events).run();
}

} // namespace usbox
