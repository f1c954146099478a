// The run command: each suite on its own reference.

#include "harness/judge/coverage.hpp"
#include "harness/load/load.hpp"
#include "harness/suite/selection.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/baseline.hpp"
#include "harness/workflow/expected_values.hpp"
#include "harness/workflow/secrets.hpp"
#include "harness/workflow/selection_checks.hpp"
#include "harness/workflow/shards.hpp"
#include "harness/workflow/suite_runner.hpp"
#include "harness/workflow/suite_update.hpp"
#include "harness/workflow/yardsticks.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/core.h>

namespace usbox {
namespace {

// Throws one InputError with the errors of all.
std::vector<Suite> load_suites(const RunRequest& request) {
    const LoadOptions options{.variables = request.variables,
                              .answers_may_be_missing = request.update_expected,
                              .submission = request.submission};
    if (request.submission && !std::filesystem::is_directory(*request.submission)) {
        throw UsageError(fmt::format("--submission: {} is not a folder", quote(*request.submission)));
    }
    std::vector<Suite> suites;
    std::string errors;
    for (const std::string& file : request.suites) {
        try {
            suites.push_back(load_suite(file, options));
        } catch (const InputError& error) {
            errors += fmt::format("{}\n", error.what());
        }
    }
    if (!errors.empty()) {
        errors.pop_back();
        throw InputError(errors);
    }
    return suites;
}

void check_names(std::span<const Suite> suites) {
    std::set<std::string_view> names;
    for (const Suite& suite : suites) {
        if (!names.insert(suite.name).second) {
            throw UsageError(
                fmt::format("two suites are called {}; give each its own name", quote(suite.name)));
        }
    }
}

bool takes_nothing(const Program& program) {
    return program.wanted.empty();
}

std::string list_tests(std::span<const Suite> suites) {
    std::string text;
    for (const Suite& suite : suites) {
        const std::string prefix = suites.size() > 1 ? visible_line(suite.name) + ": " : "";
        for (const Test& test : suite.tests) {
            text += prefix + visible_line(test.name) + "\n";
        }
    }
    return text;
}

// Null without --coverage.
std::unique_ptr<Coverage> coverage_for(const RunRequest& request) {
    if (!request.coverage) {
        return nullptr;
    }
    if (std::error_code missing; !std::filesystem::is_directory(*request.coverage, missing)) {
        throw UsageError(fmt::format("--coverage: {} is not a folder", quote(*request.coverage)));
    }
    return std::make_unique<Coverage>(*request.coverage);
}

// Names the tests that were judged without the reference's figures, if there are any.
std::optional<std::string> note_on_default_limits(const Suite& suite, const Evidence& evidence) {
    const auto names = tests_without_yardstick(suite, places_judged(evidence.tests));
    if (!names) {
        return std::nullopt;
    }
    return "the default limits stand in for multiples of the reference's, which did not pass " + *names;
}

class RunWorkflow final : public Workflow {
public:
    // It runs `suites[index]`, and keeps the secrets of all. The `notes` go into its report.
    RunWorkflow(const RunRequest& request, std::shared_ptr<const std::vector<Suite>> suites,
                std::size_t index, std::optional<BaselineGate> gate, std::optional<Shard> shard,
                std::vector<std::string> notes)
        : request_(request), suites_(std::move(suites)), index_(index), gate_(std::move(gate)),
          shard_(std::move(shard)), notes_(std::move(notes)), coverage_(coverage_for(request)) {}

    [[nodiscard]] std::filesystem::path output_folder() const override {
        return output_folder_for(request_, suite(), request_.suites.size());
    }

    RunRecord gather(const Context& context) override {
        SuiteRunner runner(request_, suite(), context, secrets_of(request_, *suites_));
        const std::optional<Suite> with_values = with_expected_values(suite(), runner);
        const Suite& with_answers = with_values ? *with_values : suite();
        // The reference cannot be slower than itself.
        const std::optional<Suite> measured =
            suite().candidate ? with_yardsticks(with_answers, runner) : std::nullopt;
        const Suite& settled = measured ? *measured : with_answers;
        const Submission& tested = suite().candidate ? *suite().candidate : suite().reference;
        RunOptions options = runner.options();
        options.fail_fast = request_.fail_fast;
        options.update_expected = request_.update_expected;
        options.repeat = request_.repeat;
        SuiteEdits edits;
        options.suite_edits = &edits;
        options.coverage = coverage_.get();
        std::vector<Evidence> evidence = runner.run(settled, {&tested, 1}, options);
        if (request_.update_expected) {
            update_suite_file(settled, edits, evidence.front(),
                              [&](const Event& event) { context.observer.on_event(event); });
        }
        if (gate_) {
            gate_->confirm_growth(settled, evidence.front(), [&](const Suite& suspects) {
                return runner.run_quietly(suspects, {&tested, 1}, {.workers = 1}).front();
            });
        }
        RunRecord record = runner.record(Report::Kind::run, std::move(evidence), &settled);
        std::ranges::copy(notes_, std::back_inserter(record.heading.notes));
        if (auto note = measured ? note_on_default_limits(settled, record.evidence.front()) : std::nullopt) {
            record.heading.notes.push_back(std::move(*note));
        }
        if (coverage_) {
            std::ranges::move(coverage_->finish(), std::back_inserter(record.heading.notes));
        }
        record.heading.replay = replay_command();
        return record;
    }

    [[nodiscard]] std::optional<Shard> shard() const override { return shard_; }

    Settled settle(Report& report) override {
        return {gate_ ? gate_->settle(report) : conclusion_of(report)};
    }

private:
    [[nodiscard]] const Suite& suite() const { return (*suites_)[index_]; }

    [[nodiscard]] std::string replay_command() const {
        std::vector<std::string> words{"run", std::filesystem::proximate(suite().file)};
        if (request_.submission) {
            words.push_back("--submission=" + *request_.submission);
        }
        return replay_prefix(request_, words);
    }

    const RunRequest& request_;
    std::shared_ptr<const std::vector<Suite>> suites_;
    std::size_t index_;
    std::optional<BaselineGate> gate_;
    std::optional<Shard> shard_;
    std::vector<std::string> notes_;
    std::unique_ptr<Coverage> coverage_;
};

} // namespace

Pipeline prepare(const RunRequest& request, Observer& observer) {
    const auto suites = std::make_shared<std::vector<Suite>>(load_suites(request));
    check_names(*suites);
    check_variables(request, *suites);
    std::optional<BaselineGate> gate;
    if (request.baseline) {
        if (suites->size() > 1) {
            throw UsageError("--baseline takes one suite");
        }
        gate = BaselineGate::read(request, suites->front());
        check_baseline_is_kept(*request.baseline, output_folder_for(request, suites->front(), 1));
    }

    const std::vector<std::string> filters = test_filters(request);
    const Selection selection{.filters = filters,
                              .tags = request.tags,
                              .excluded = request.excluded,
                              .excluded_tags = request.excluded_tags};
    check_tags(selection, *suites);
    // These are about the whole command, so only the first report has them.
    std::vector<std::string> notes = notes_on_unused_exclusions(selection, *suites);
    Pipeline pipeline{.modes = request.modes, .junit = request.junit};
    for (std::size_t index = 0; index < suites->size(); ++index) {
        Suite& suite = (*suites)[index];
        TestNames names = request.shard ? test_names_of(suite) : TestNames();
        suite = select_tests(std::move(suite), selection);
        if (suite.candidate && std::ranges::all_of(suite.programs, takes_nothing)) {
            throw UsageError(
                fmt::format("--submission: no program of {} has a submission key", quote(suite.name)));
        }
        if (suite.tests.empty()) {
            continue;
        }
        std::optional<Shard> shard;
        if (request.shard) {
            shard = describe_shard(request, suite, {});
            shard->names = std::move(names);
            suite = tests_of_shard(std::move(suite), *request.shard);
        }
        pipeline.workflows.push_back(std::make_unique<RunWorkflow>(
            request, suites, index, gate, std::move(shard), std::exchange(notes, {})));
    }
    if (pipeline.workflows.empty()) {
        throw UsageError("no test matches; --list shows their names");
    }
    if (request.list) {
        observer.on_listing(list_tests(*suites));
        return {};
    }
    return pipeline;
}

} // namespace usbox
