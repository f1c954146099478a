#include "harness/runner/batch.hpp"

#include "harness/runner/build_task.hpp"
#include "harness/runner/job_graph.hpp"
#include "harness/runner/submission_run.hpp"

#include <algorithm>

namespace usbox {
namespace {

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

unsigned workers_for(const Suite& suite, std::size_t submissions, const RunOptions& options,
                     const Host& host) {
    const std::size_t most_at_once = submissions * (suite.tests.size() + suite.programs.size());
    const unsigned most = options.workers.value_or(workers_that_fit(suite, host.capacity()));
    return static_cast<unsigned>(std::clamp<std::size_t>(most_at_once, 1, most));
}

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
          context_{.resources = resources,
                   .suite = suite,
                   .options = options,
                   .events = events_,
                   .updater = updater_,
                   .cache = cache_,
                   .machine = machine_,
                   .workers = workers_for(suite, submissions.size(), options, resources.host)},
          runs_(submissions.size()), evidence_(submissions.size()) {}

    std::vector<Evidence> run() {
        const std::vector<Task> tasks = lay_out_tasks(suite_, submissions_.size(), scheduler_);
        start_workers();
        if (!options_.fail_fast || !options_.has_failed) {
            const std::stop_callback on_interrupt(resources_.interrupt, [&] { scheduler_.stop(); });
            scheduler_.run(context_.workers,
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
        while (resources_.boxes.size() < context_.workers) {
            resources_.boxes.emplace_back(resources_.host, resources_.interrupt);
        }
        const bool is_class = !submissions_.empty() && submissions_.front().is_one_of_many();
        events_(SuiteStarted{.suite = suite_.name,
                             .modes = resources_.host.modes(),
                             .tests = suite_.tests.size(),
                             .submissions = is_class ? submissions_.size() : 0,
                             .workers = context_.workers,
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
            build_own_program(context_, task.index, boxes.builder);
            break;
        case Kind::open:
            open(task.submission);
            break;
        case Kind::build:
            runs_[task.submission]->build(task.index, boxes.builder);
            break;
        case Kind::open_entry:
            runs_[task.submission]->open_entry(task.index);
            break;
        case Kind::test:
            test(task, boxes.executor);
            break;
        case Kind::close_entry:
            runs_[task.submission]->close_entry(task.index);
            break;
        case Kind::close:
            runs_[task.submission]->diagnose(boxes);
            close(task.submission);
            events_(SubmissionFinished{evidence_[task.submission]});
            break;
        }
    }

    void open(std::size_t submission) {
        runs_[submission] = std::make_unique<SubmissionRun>(context_, submissions_[submission]);
    }

    void test(const Task& task, SandboxExecutor& executor) {
        const std::span<const TestEvidence> results = runs_[task.submission]->test(task.index, executor);
        if (options_.fail_fast && std::ranges::any_of(results, &TestEvidence::falls_short)) {
            scheduler_.stop();
        }
        events_(TestFinished{.test = task.index, .results = results});
    }

    void close(std::size_t submission) {
        if (!runs_[submission]) {
            open(submission);
        }
        evidence_[submission] = std::move(*runs_[submission]).close();
        runs_[submission].reset();
    }

    Session::Resources& resources_;
    const Suite& suite_;
    std::span<const Submission> submissions_;
    const RunOptions& options_;
    std::mutex events_mutex_;
    EventSink events_;
    Updater updater_;
    ResultCache cache_;
    MachineLock machine_;
    BatchContext context_;
    Scheduler scheduler_;
    std::vector<std::unique_ptr<SubmissionRun>> runs_;
    std::vector<Evidence> evidence_;
};

} // namespace

std::vector<Evidence> run_batch(Session::Resources& resources, const Suite& suite,
                                std::span<const Submission> submissions, const RunOptions& options,
                                const EventSink& events) {
    return Batch(resources, suite, submissions, options, events).run();
}

} // namespace usbox
