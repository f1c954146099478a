#include "harness/runner/session.hpp"

#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"
#include "harness/runner/fairness.hpp"
#include "harness/runner/job_graph.hpp"
#include "harness/runner/tree_copy.hpp"

#include <algorithm>
#include <shared_mutex>

namespace usbox {
namespace {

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

std::size_t longest_name(const Suite& suite) {
    std::size_t longest = 0;
    std::ranges::for_each(suite.tests,
                          [&](const Test& test) { longest = std::max(longest, test.name.size()); });
    return longest;
}

// Enough to tell what the builds have in common.
std::vector<Recipe> some_recipes(const Suite& suite, std::span<const Submission> submissions) {
    constexpr std::size_t enough = 200;
    std::vector<Recipe> recipes;
    for (const Submission& submission : submissions.first(std::min(submissions.size(), enough))) {
        for (std::size_t index = 0; index < submission.programs.size(); ++index) {
            try {
                if (const Materials& materials = submission.programs[index]; !materials.files.empty()) {
                    recipes.push_back(make_recipe(suite.programs[index], suite.languages, materials));
                }
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): building it will say so
            }
        }
    }
    return recipes;
}

// One submission on its way through the suite. A job writes only its own item of these lists, and reads
// only those of the jobs that it waited for.
struct Attempt {
    struct EntryState {
        std::optional<Plan> plan; // Empty if its tests are skipped.
        TestResult skipped;
        std::string key; // Empty if its results are not to be stored.
        std::atomic<bool> passed = true;
    };

    explicit Attempt(const Suite& suite)
        : builds(suite.programs.size()), doubts(suite.programs.size()), entries(suite.entries.size()),
          results(suite.tests.size()) {}

    std::vector<std::unique_ptr<Build>> builds;
    std::vector<std::string> doubts; // For each program, why staff must look before it can be built.
    std::vector<EntryState> entries;
    ResultsByTest results;
    std::atomic<bool> timed_out = false;
};

} // namespace

// The tasks of one call. Closing a submission frees all that it held.
class Session::Batch {
public:
    Batch(Session& session, std::span<const Submission> submissions, const EventSink& events)
        : session_(session), suite_(session.suite_), options_(session.options_), submissions_(submissions),
          events_([this, &events](const Event& event) {
              const std::scoped_lock lock(events_mutex_);
              events(event);
          }),
          updater_(events_), attempts_(submissions.size()), sheets_(submissions.size()) {}

    std::vector<Sheet> run() {
        jobs_ = lay_out_tasks(suite_, submissions_.size(), scheduler_);
        const std::size_t most_at_once = submissions_.size() * (suite_.tests.size() + suite_.programs.size());
        const auto threads = static_cast<unsigned>(std::clamp<std::size_t>(
            most_at_once, 1, options_.workers.value_or(workers_that_fit(suite_, session_.host_.capacity()))));
        turns_.set_shared(threads > 1);
        while (session_.crews_.size() < threads) {
            session_.crews_.emplace_back(session_.host_, session_.interrupt_);
        }
        events_(SuiteStarted{
            .suite = suite_.name,
            .modes = session_.host_.modes(),
            .tests = suite_.tests.size(),
            .submissions = submissions_.empty() || submissions_.front().id.empty() ? 0 : submissions_.size(),
            .workers = threads,
            .longest_name = longest_name(suite_)});
        if (!options_.fail_fast || !options_.has_failed) {
            const std::stop_callback on_interrupt(session_.interrupt_, [&] { scheduler_.stop(); });
            scheduler_.run(threads, [&](unsigned thread, Scheduler::Job job) {
                announce(jobs_[job], thread);
                perform(jobs_[job], session_.crews_[thread]);
                announce({.kind = Kind::close}, thread);
            });
        }
        for (std::size_t index = 0; index < sheets_.size(); ++index) {
            if (sheets_[index].tests.empty()) {
                close(index);
            }
        }
        return std::move(sheets_);
    }

private:
    using Kind = Task::Kind;

    [[nodiscard]] bool is_own(std::size_t program) const { return suite_.programs[program].wanted.empty(); }

    void announce(const Task& job, unsigned worker) {
        if (!options_.announces_work) {
            return;
        }
        std::string name;
        if (job.kind == Kind::test) {
            name = suite_.tests[job.index].name;
        } else if (job.kind == Kind::build || job.kind == Kind::build_own) {
            name = "building " + suite_.programs[job.index].name;
        }
        const bool is_submitted = job.kind == Kind::test || job.kind == Kind::build;
        events_(WorkerBusy{.worker = worker,
                           .submission = is_submitted ? submissions_[job.submission].id : std::string_view(),
                           .name = name});
    }

    void perform(const Task& job, Crew& crew) {
        try {
            switch (job.kind) {
            case Kind::build_own:
                if (!session_.own_builds_[job.index]) {
                    session_.own_builds_[job.index] = build(
                        "", make_recipe(suite_.programs[job.index], suite_.languages, {}), crew.builder);
                }
                break;
            case Kind::open:
                attempts_[job.submission] = std::make_unique<Attempt>(suite_);
                break;
            case Kind::build:
                build_submitted(job.submission, job.index, crew.builder);
                break;
            case Kind::open_entry:
                open_entry(job.submission, job.index);
                break;
            case Kind::test:
                test(job.submission, job.index, crew);
                break;
            case Kind::close_entry:
                attempts_[job.submission]->entries[job.index].plan.reset();
                break;
            case Kind::close:
                close(job.submission);
                events_(SheetFinished{sheets_[job.submission]});
                break;
            }
        } catch (const Interruption&) {
            scheduler_.stop();
        }
    }

    // Calls `work` with a log, and passes on what it wrote there.
    template <typename Work>
    void logged(std::string_view submission, const std::string& name, Work work) {
        std::string text;
        EventLog log(options_.logs ? EventLog::Sink([&](std::string_view line) { text += line; })
                                   : EventLog::Sink());
        work(log);
        if (options_.logs) {
            events_(TestLogged{.submission = submission, .name = name, .log = text});
        }
    }

    std::unique_ptr<Build> build(std::string_view submission, Recipe recipe, Worker& worker) {
        std::unique_ptr<Build> built;
        logged(submission, recipe.program->name + ".build", [&](EventLog& log) {
            const std::shared_lock turn(turns_);
            built = session_.builder_.build(std::move(recipe), worker, log);
            log.write(Component::sandbox, [&] {
                return fmt::format("verdict: {}{}", name_of(built->result.verdict),
                                   built->result.cached ? " (cached)" : "");
            });
        });
        if (built->recipe.build != nullptr) {
            events_(BuildFinished{built->result});
        }
        return built;
    }

    void build_submitted(std::size_t index, std::size_t program_index, Worker& worker) {
        const Submission& submission = submissions_[index];
        if (submission.is_idle) {
            return;
        }
        const Program& program = suite_.programs[program_index];
        const Materials& materials = submission.programs[program_index];
        Attempt& attempt = *attempts_[index];
        if (materials.state == Materials::State::absent) {
            attempt.builds[program_index] =
                std::make_unique<Build>(Build{.recipe = {.program = &program},
                                              .result = {.program = program.name,
                                                         .verdict = Verdict::build_error,
                                                         .hidden = !program.is_visible,
                                                         .message = materials.reason}});
        } else if (materials.state == Materials::State::found) {
            try {
                attempt.builds[program_index] =
                    build(submission.id, make_recipe(program, suite_.languages, materials), worker);
            } catch (const std::invalid_argument& reason) {
                attempt.doubts[program_index] = visible_line(reason.what());
            }
        }
    }

    [[nodiscard]] const Build* build_of(const Attempt& attempt, std::size_t program) const {
        return (is_own(program) ? session_.own_builds_ : attempt.builds)[program].get();
    }

    void open_entry(std::size_t submission, std::size_t index) {
        const Entry& entry = suite_.entries[index];
        Attempt& attempt = *attempts_[submission];
        Attempt::EntryState& state = attempt.entries[index];
        const bool is_idle = submissions_[submission].is_idle;
        std::vector<const Build*> builds;
        builds.reserve(entry.programs.size());
        for (const std::size_t program : entry.programs) {
            builds.push_back(build_of(attempt, program));
        }
        const bool lacks_a_build = std::erase(builds, nullptr) > 0;
        const auto unmet = std::ranges::find_if(
            entry.needs, [&](std::size_t need) { return !attempt.entries[need].passed; });
        if (const Isolation mode = session_.host_.modes().isolation; !entry.is_for(mode)) {
            state.skipped = {.counts = false,
                             .message = fmt::format("is not for {} isolation", name_of(mode))};
        } else if (is_idle ? !lacks_a_build || entry.steps.empty() : lacks_a_build) {
            state.skipped.message = "not run: the submission needs review";
        } else if (unmet != entry.needs.end() && !is_idle) {
            state.skipped.message =
                fmt::format("needs {}, which did not pass", quote(suite_.entries[*unmet].name));
        } else {
            state.plan
                .emplace(make_plan(suite_, entry, std::move(builds), session_.own_builds_, session_.stages_))
                .is_idle = is_idle;
            state.key = options_.store != nullptr ? session_.keys_.for_plan(*state.plan) : "";
        }
    }

    [[nodiscard]] std::optional<std::vector<TestResult>>
    reusable(const Submission& submission, const Plan& plan, const Test& test, const std::string& key) const {
        auto stored = options_.reuse && options_.store != nullptr && !key.empty()
                          ? options_.store->find(submission.id, test.name, key)
                          : std::nullopt;
        // The test's points may have been lowered since.
        if (stored && stored->front().credit && !is_in_range(suite_, plan.entry, *stored->front().credit)) {
            stored.reset();
        }
        return stored;
    }

    std::vector<TestResult> find_or_run(const Submission& submission, const Attempt::EntryState& entry,
                                        const Test& test, Crew& crew) {
        const bool is_stored = options_.store != nullptr && !entry.key.empty() && !submission.is_idle &&
                               !options_.update_expected;
        const std::string key = is_stored ? session_.keys_.for_test(entry.key, test) : "";
        if (auto stored = reusable(submission, *entry.plan, test, key)) {
            return std::move(*stored);
        }
        std::vector<TestResult> results;
        logged(submission.id, test.name, [&](EventLog& log) {
            results = run_repeatedly(options_.repeat, [&] {
                return run_fairly(turns_, log, [&] {
                    return run_test(*entry.plan, test, crew, options_.update_expected ? &updater_ : nullptr,
                                    log);
                });
            });
            for (const TestResult& result : results) {
                log.write(Component::sandbox, [&] {
                    return fmt::format("verdict: {}{}{}", result.verdict ? name_of(*result.verdict) : "none",
                                       result.message.empty() ? "" : ": ", result.message);
                });
            }
        });
        if (std::ranges::count(results, Status::error, &TestResult::status) > 0) {
            return results;
        }
        if (!key.empty()) {
            options_.store->put(submission.id, test.name, key, results);
        }
        if (options_.keep_folder && entry.plan->stage && !entry.plan->entry.steps.empty() &&
            !submission.is_idle) {
            std::filesystem::remove_all(*options_.keep_folder);
            std::filesystem::create_directories(*options_.keep_folder);
            copy_tree(crew.tester.box().scratch().work(), *options_.keep_folder, mebibytes(4096));
        }
        return results;
    }

    void test(std::size_t submission, std::size_t index, Crew& crew) {
        const Test& test = suite_.tests[index];
        Attempt::EntryState& entry = attempts_[submission]->entries[test.entry];
        std::vector<TestResult>& results = attempts_[submission]->results[index];
        if (attempts_[submission]->timed_out) {
            results = {
                {.name = test.name, .counts = false, .message = "not run: another test had run out of time"}};
        } else if (entry.plan) {
            results = find_or_run(submissions_[submission], entry, test, crew);
        } else {
            if (options_.keep_folder) {
                std::filesystem::remove_all(*options_.keep_folder);
            }
            TestResult skipped = entry.skipped;
            skipped.name = test.name;
            results = for_each_case(suite_.entries[test.entry], std::move(skipped));
        }
        if (submissions_[submission].stops_at_time_limit && is_time_limit(results.front().verdict)) {
            attempts_[submission]->timed_out = true;
        }
        if (std::ranges::any_of(results, &TestResult::falls_short)) {
            entry.passed = false;
            if (options_.fail_fast) {
                scheduler_.stop();
            }
        }
        events_(TestFinished{.test = index, .results = results});
    }

    void close(std::size_t index) {
        const Submission& submission = submissions_[index];
        const std::unique_ptr<Attempt> attempt =
            attempts_[index] ? std::move(attempts_[index]) : std::make_unique<Attempt>(suite_);
        Sheet& sheet = sheets_[index];
        sheet = {.id = submission.id,
                 .name = submission.name,
                 .notes = submission.notes,
                 .reviews = submission.reviews};
        for (std::size_t program = 0; program < suite_.programs.size(); ++program) {
            // The suite's own builds are not a student's concern.
            const Build* built = is_own(program) && !sheet.id.empty() ? nullptr : build_of(*attempt, program);
            if (built != nullptr &&
                (built->recipe.build != nullptr || built->result.verdict != Verdict::ok)) {
                sheet.builds.push_back(built->result);
            }
            if (const std::string& doubt = attempt->doubts[program];
                !doubt.empty() && std::ranges::count(sheet.reviews, doubt) == 0) {
                sheet.reviews.push_back(doubt);
            }
        }
        const char* why = session_.interrupt_.stop_requested() ? "not finished: interrupted"
                                                               : "not run: stopped at the first failure";
        fill_sheet(suite_, std::move(attempt->results), {.message = why}, sheet);
    }

    Session& session_;
    const Suite& suite_;
    const RunOptions& options_;
    std::span<const Submission> submissions_;
    std::mutex events_mutex_;
    EventSink events_;
    Updater updater_;
    Turns turns_;
    Scheduler scheduler_;
    std::vector<Task> jobs_;
    std::vector<std::unique_ptr<Attempt>> attempts_;
    std::vector<Sheet> sheets_;
};

Session::Session(const Suite& suite, Host& host, const RunOptions& options, std::stop_token interrupt)
    : suite_(suite), host_(host), options_(options), interrupt_(std::move(interrupt)),
      stages_(host, ViewBuilder(options.secrets, suite.folder)),
      builder_(host, stages_, suite.folder, options.cache_folder), own_builds_(suite.programs.size()),
      keys_(suite, host.modes()) {}

bool Session::can_build(const Language& language) {
    try {
        const auto stage = stages_.get({.mounts = language.mounts});
        std::ignore = stage->command({"true"}, {}, "", language.tools, {});
        return true;
    } catch (const std::runtime_error&) {
        return false;
    }
}

std::vector<Sheet> Session::run(std::span<const Submission> submissions, const EventSink& events) {
    builder_.expect(some_recipes(suite_, submissions));
    return Batch(*this, submissions, events).run();
}

} // namespace usbox
