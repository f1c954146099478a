#include "harness/runner/runner.hpp"

#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"
#include "harness/runner/scheduler.hpp"
#include "harness/runner/test_run.hpp"

#include <algorithm>
#include <deque>

namespace usbox {
namespace {

Report begin_report(const Suite& suite) {
    return {.suite = suite.name, .scored = suite.scored, .started = std::chrono::system_clock::now()};
}

std::vector<TestResult> unrun(const Suite& suite, const Test& test, TestResult result) {
    const Entry& entry = suite.entries[test.entry];
    result.name = test.name;
    result.hidden = entry.hidden;
    return for_each_case(entry, entry.report ? entry.report->cases : std::span<const std::string>(),
                         std::move(result));
}

// Joins each test's results, which are in suite order, and scores them entry by entry.
void collect(const Suite& suite, std::vector<std::vector<TestResult>>& results, Report& report) {
    report.tests.reserve(results.size());
    std::size_t entry_start = 0;
    for (std::size_t index = 0; index < results.size(); ++index) {
        std::ranges::move(std::exchange(results[index], {}), std::back_inserter(report.tests));
        const std::size_t entry = suite.tests[index].entry;
        if (index + 1 == results.size() || suite.tests[index + 1].entry != entry) {
            award_points(suite.entries[entry], std::span(report.tests).subspan(entry_start));
            entry_start = report.tests.size();
        }
    }
}

unsigned workers_that_fit(const Suite& suite, const os::Capacity& capacity) {
    Bytes hungriest = mebibytes(16);
    const auto consider = [&](const Limits& limits) {
        hungriest = std::max(hungriest, limits.memory.value_or(Bytes{}));
    };
    for (const Entry& entry : suite.entries) {
        std::ranges::for_each(entry.steps, consider, &Step::limits);
    }
    std::ranges::for_each(suite.programs, consider, &Program::limits);
    return static_cast<unsigned>(
        std::clamp<std::uint64_t>(capacity.memory_bytes / hungriest.count, 1, capacity.cpus));
}

// The jobs are each program's build, and for each entry an opening, its tests and a closing.
class SuiteRun {
public:
    SuiteRun(const Suite& suite, Host& host, const RunOptions& options, const EventSink& events,
             std::stop_token interrupt)
        : suite_(suite), host_(host), options_(options), interrupt_(std::move(interrupt)),
          events_([this, &events](const Event& event) {
              const std::scoped_lock lock(events_mutex_);
              events(event);
          }),
          stages_(host, options.secrets, suite.folder),
          builder_(host, stages_, suite.folder, options.cache_folder), updater_(events_),
          builds_(suite.programs.size()), entries_(suite.entries.size()), results_(suite.tests.size()) {}

    Report run() {
        const Clock::time_point started = Clock::now();
        Report report = begin_report(suite_);
        report.modes = host_.modes();
        add_jobs();
        const auto threads = static_cast<unsigned>(
            std::min<std::size_t>(options_.workers.value_or(workers_that_fit(suite_, host_.capacity())),
                                  suite_.tests.size() + suite_.programs.size()));
        events_(SuiteStarted{.report = report, .tests = suite_.tests.size(), .workers = threads});
        if (!options_.fail_fast || !options_.has_failed) {
            std::deque<Worker> workers;
            for (unsigned thread = 0; thread < threads; ++thread) {
                workers.emplace_back(host_, interrupt_);
            }
            const std::stop_callback on_interrupt(interrupt_, [&] { scheduler_.stop(); });
            scheduler_.run(
                threads, [&](unsigned thread, Scheduler::Job job) { perform(jobs_[job], workers[thread]); });
        }

        for (std::size_t index = 0; index < results_.size(); ++index) {
            if (results_[index].empty()) {
                report.complete = false;
                const char* why = interrupt_.stop_requested() ? "not finished: interrupted"
                                                              : "not run: stopped at the first failure";
                results_[index] = unrun(suite_, suite_.tests[index], {.message = why});
            }
        }
        for (const auto& build : builds_) {
            if (build && build->recipe.build != nullptr) {
                report.builds.push_back(build->result);
            }
        }
        collect(suite_, results_, report);
        report.elapsed = Clock::now() - started;
        events_(SuiteFinished{report});
        return report;
    }

private:
    struct Job {
        enum class Kind : std::uint8_t { build, open, test, close };
        Kind kind;
        std::size_t index; // Of the program, entry or test.
    };
    struct EntryState {
        std::optional<Plan> plan; // Empty if its tests are skipped.
        TestResult skipped;
        std::atomic<bool> passed = true;
    };

    Scheduler::Job add_job(Job::Kind kind, std::size_t index) {
        jobs_.push_back({.kind = kind, .index = index});
        return scheduler_.add();
    }

    void add_jobs() {
        std::map<std::size_t, Scheduler::Job> building;
        for (const Test& test : suite_.tests) {
            for (const std::size_t program : suite_.entries[test.entry].programs) {
                if (!building.contains(program)) {
                    building[program] = add_job(Job::Kind::build, program);
                }
            }
        }
        std::map<std::size_t, std::pair<Scheduler::Job, Scheduler::Job>> ends;
        for (std::size_t index = 0; index < suite_.tests.size(); ++index) {
            const std::size_t entry = suite_.tests[index].entry;
            if (!ends.contains(entry)) {
                ends[entry] = {add_job(Job::Kind::open, entry), add_job(Job::Kind::close, entry)};
            }
            const Scheduler::Job test = add_job(Job::Kind::test, index);
            scheduler_.order(ends[entry].first, test);
            scheduler_.order(test, ends[entry].second);
        }
        for (const auto& [entry, jobs] : ends) {
            for (const std::size_t program : suite_.entries[entry].programs) {
                scheduler_.order(building.at(program), jobs.first);
            }
            for (const std::size_t need : suite_.entries[entry].needs) {
                scheduler_.order(ends.at(need).second, jobs.first);
            }
        }
    }

    void perform(const Job& job, Worker& worker) {
        try {
            switch (job.kind) {
            case Job::Kind::build:
                build(job.index, worker);
                break;
            case Job::Kind::open:
                open(job.index);
                break;
            case Job::Kind::test:
                test(job.index, worker);
                break;
            case Job::Kind::close:
                break;
            }
        } catch (const Interruption&) {
            scheduler_.stop();
        }
    }

    // Calls `work` with a log, and passes on what it wrote there.
    template <typename Work>
    void logged(const std::string& name, Work work) {
        std::string text;
        EventLog log(options_.logs ? EventLog::Sink([&](std::string_view line) { text += line; })
                                   : EventLog::Sink());
        work(log);
        if (options_.logs) {
            events_(TestLogged{.name = name, .log = text});
        }
    }

    void build(std::size_t index, Worker& worker) {
        const Program& program = suite_.programs[index];
        logged(program.name + ".build", [&](EventLog& log) {
            builds_[index] =
                builder_.build(make_recipe(program, suite_.languages, suite_.reference[index]), worker, log);
            const BuildResult& result = builds_[index]->result;
            log.write(Component::sandbox, [&] {
                return fmt::format("verdict: {}{}", name_of(result.verdict),
                                   result.cached ? " (cached)" : "");
            });
        });
        if (builds_[index]->recipe.build != nullptr) {
            events_(BuildFinished{builds_[index]->result});
        }
    }

    void open(std::size_t index) {
        const Entry& entry = suite_.entries[index];
        const auto unmet =
            std::ranges::find_if(entry.needs, [&](std::size_t need) { return !entries_[need].passed; });
        if (unmet != entry.needs.end()) {
            entries_[index].skipped.message =
                fmt::format("needs {}, which did not pass", quote(suite_.entries[*unmet].name));
            return;
        }
        if (const Isolation mode = host_.modes().isolation;
            !entry.only_in.empty() && !entry.only_in.contains(mode)) {
            entries_[index].skipped = {.counts = false,
                                       .message = fmt::format("is not for {} isolation", name_of(mode))};
            return;
        }
        std::vector<const Build*> builds(entry.programs.size());
        std::ranges::transform(entry.programs, builds.begin(),
                               [&](std::size_t program) { return builds_[program].get(); });
        entries_[index].plan.emplace(make_plan(suite_, entry, std::move(builds), stages_));
    }

    void test(std::size_t index, Worker& worker) {
        const Test& test = suite_.tests[index];
        EntryState& entry = entries_[test.entry];
        std::vector<TestResult>& results = results_[index];
        if (entry.plan) {
            logged(test.name, [&](EventLog& log) {
                results =
                    run_test(*entry.plan, test, worker, options_.update_expected ? &updater_ : nullptr, log);
                for (const TestResult& result : results) {
                    log.write(Component::sandbox, [&] {
                        return fmt::format("verdict: {}{}{}",
                                           result.verdict ? name_of(*result.verdict) : "none",
                                           result.message.empty() ? "" : ": ", result.message);
                    });
                }
            });
        } else {
            results = unrun(suite_, test, entry.skipped);
        }
        if (std::ranges::any_of(results, [](const TestResult& result) {
                return result.counts && result.status != Status::passed;
            })) {
            entry.passed = false;
            if (options_.fail_fast) {
                scheduler_.stop();
            }
        }
        events_(TestFinished{results});
    }

    const Suite& suite_;
    Host& host_;
    const RunOptions& options_;
    std::stop_token interrupt_;
    std::mutex events_mutex_;
    EventSink events_;
    Stages stages_;
    Builder builder_;
    Updater updater_;
    Scheduler scheduler_;
    std::vector<Job> jobs_;
    // A job writes only its own item of these, and reads only those of jobs that it waited for.
    std::vector<std::unique_ptr<Build>> builds_;
    std::vector<EntryState> entries_;
    std::vector<std::vector<TestResult>> results_;
};

} // namespace

Report run_suite(const Suite& suite, Host& host, const RunOptions& options, const EventSink& events,
                 const std::stop_token& interrupt) {
    return SuiteRun(suite, host, options, events, interrupt).run();
}

Report refuse_suite(const Suite& suite, const std::string& reason, const EventSink& events) {
    Report report = begin_report(suite);
    report.complete = false;
    std::vector<std::vector<TestResult>> results;
    results.reserve(suite.tests.size());
    for (const Test& test : suite.tests) {
        results.push_back(unrun(
            suite, test,
            {.status = Status::error, .verdict = Verdict::harness_error, .message = visible_line(reason)}));
    }
    collect(suite, results, report);
    events(SuiteFinished{report});
    return report;
}

} // namespace usbox
