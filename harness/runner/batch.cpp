#include "harness/runner/batch.hpp"

#include "harness/runner/build_task.hpp"
#include "harness/runner/job_graph.hpp"
#include "harness/runner/submission_run.hpp"
#include "harness/runner/workers.hpp"

#include <algorithm>

namespace usbox {
namespace {

std::size_t longest_name(const Suite& suite) {
    std::size_t longest = 0;
    for (const Test& test : suite.tests) {
        longest = std::max(longest, test.name.size());
    }
    return longest;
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
          updater_(events_, options.suite_edits),
          cache_(suite, resources.fixed, resources.host.modes(), options),
          workers_(count_workers(suite, submissions.size(), options.workers, resources.host)),
          machine_(workers_, rules_for_waiting()), context_{.resources = resources,
                                                            .suite = suite,
                                                            .options = options,
                                                            .events = events_,
                                                            .updater = updater_,
                                                            .cache = cache_,
                                                            .machine = machine_},
          places_(submissions.size()), evidence_(submissions.size()) {}

    std::vector<Evidence> run() {
        const std::vector<Task> tasks = lay_out_tasks(suite_, plan_agenda(), workers_ - 1, scheduler_);
        resources_.builder.allow_warm_compilers(measure_compilers_memory(suite_, workers_, resources_.host));
        start();
        if (!options_.fail_fast || !options_.has_failed) {
            const std::stop_callback on_interrupt(resources_.interrupt, [&] { scheduler_.stop(); });
            scheduler_.run(workers_,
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

    // What is kept for one submission.
    struct Place {
        std::unique_ptr<SubmissionRun> run; // While it is open.
        std::vector<std::size_t> twins;
        std::shared_ptr<const SharedResults> twins_results; // From its twin's closing until its own opening.
    };

    [[nodiscard]] bool is_one_at_a_time() const { return options_.workers == 1U; }
    [[nodiscard]] bool is_cold() const { return resources_.host.modes().startup == Startup::cold; }

    std::optional<Machine::Waiting> rules_for_waiting() {
        if (is_one_at_a_time() || is_cold()) {
            return std::nullopt;
        }
        return Machine::Waiting{
            .measure_room = [this] { return measure_waiting_room(suite_, workers_, resources_.host); },
            .on_count = [this](std::size_t count) { scheduler_.set_extra_threads(count); }};
    }

    std::vector<Appointment> plan_agenda() {
        std::vector<std::optional<std::size_t>> twins(submissions_.size());
        if (!is_cold()) {
            twins = find_twins(submissions_);
        }
        for (std::size_t index = 0; index < twins.size(); ++index) {
            if (const std::optional<std::size_t> first = twins[index]) {
                places_[*first].twins.push_back(index);
            }
        }
        // In these cases the order decides which tests run, or a user relies on it.
        const bool keeps_order = is_one_at_a_time() || options_.fail_fast || options_.stops_at_time_limit;
        const SlowTests none;
        return make_agenda(suite_, submissions_, twins, keeps_order ? none : resources_.slow_tests);
    }

    void start() {
        resources_.builders.keep_at_most(workers_);
        // Runs that wait end at odd moments, and their boxes soon serve again.
        resources_.executors.keep_at_most(2 * std::size_t{workers_});
        const bool is_class = !submissions_.empty() && submissions_.front().is_one_of_many();
        events_(SuiteStarted{.suite = suite_.name,
                             .modes = resources_.host.modes(),
                             .tests = suite_.tests.size(),
                             .submissions = is_class ? submissions_.size() : 0,
                             .workers = workers_,
                             .longest_name = longest_name(suite_)});
    }

    void work_on(const Task& task, unsigned thread) {
        if (options_.announces_work) {
            announce(task, thread);
        }
        try {
            perform(task);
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

    void perform(const Task& task) {
        switch (task.kind) {
        case Kind::build_own:
            build_own_program(context_, task.index);
            break;
        case Kind::open:
            open(task.submission);
            break;
        case Kind::build:
            run_of(task).build(task.index);
            break;
        case Kind::open_entry:
            run_of(task).open_entry(task.index);
            break;
        case Kind::test:
            test(task);
            break;
        case Kind::close_entry:
            run_of(task).close_entry(task.index);
            break;
        case Kind::close:
            run_of(task).diagnose();
            share_results(places_[task.submission]);
            close(task.submission);
            events_(SubmissionFinished{evidence_[task.submission]});
            break;
        }
    }

    SubmissionRun& run_of(const Task& task) { return *places_[task.submission].run; }

    void open(std::size_t submission) {
        Place& place = places_[submission];
        place.run = std::make_unique<SubmissionRun>(context_, submissions_[submission],
                                                    std::move(place.twins_results));
    }

    void test(const Task& task) {
        const std::span<const TestEvidence> results = run_of(task).test(task.index);
        if (options_.fail_fast && std::ranges::any_of(results, &TestEvidence::falls_short)) {
            scheduler_.stop();
        }
        remember_time(task, results);
        events_(TestFinished{.test = task.index, .results = results});
    }

    void remember_time(const Task& task, std::span<const TestEvidence> results) {
        Duration wall{};
        for (const TestEvidence& result : results) {
            wall = std::max(wall, result.usage.wall);
        }
        const std::scoped_lock lock(times_mutex_);
        note_time(resources_.slow_tests, submissions_[task.submission].origin.id,
                  suite_.tests[task.index].name, wall);
    }

    void share_results(const Place& place) {
        if (place.twins.empty()) {
            return;
        }
        const auto shared = std::make_shared<const SharedResults>(place.run->results_to_share());
        for (const std::size_t twin : place.twins) {
            places_[twin].twins_results = shared;
        }
    }

    void close(std::size_t submission) {
        std::unique_ptr<SubmissionRun>& run = places_[submission].run;
        if (!run) {
            open(submission);
        }
        evidence_[submission] = std::move(*run).close();
        run.reset();
    }

    Session::Resources& resources_;
    const Suite& suite_;
    std::span<const Submission> submissions_;
    const RunOptions& options_;
    std::mutex events_mutex_;
    std::mutex times_mutex_;
    EventSink events_;
    Updater updater_;
    ResultCache cache_;
    unsigned workers_;
    Scheduler scheduler_;
    Machine machine_;
    BatchContext context_;
    std::vector<Place> places_;
    std::vector<Evidence> evidence_;
};

} // namespace

std::vector<Evidence> run_batch(Session::Resources& resources, const Suite& suite,
                                std::span<const Submission> submissions, const RunOptions& options,
                                const EventSink& events) {
    return Batch(resources, suite, submissions, options, events).run();
}

} // namespace usbox
