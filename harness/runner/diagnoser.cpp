#include "harness/runner/diagnoser.hpp"

#include "harness/build/sanitizer.hpp"
#include "harness/compare/crash_cause.hpp"
#include "harness/judge/framework_hooks.hpp"
#include "harness/judge/step_invocation.hpp"
#include "harness/judge/test_run.hpp"
#include "harness/runner/generated_run.hpp"
#include "harness/runner/reported_mistakes.hpp"
#include "harness/runner/submitted_sources.hpp"

#include <algorithm>

namespace usbox {
namespace {

using namespace std::chrono_literals;

// For one submission.
constexpr unsigned most_tests = 20;
constexpr Duration most_time = 10s;

constexpr Duration time_for_symbols = 5s;

bool can_be_sanitized(const Build* build) {
    const Recipe& recipe = build->recipe;
    if (recipe.build == nullptr || recipe.program->wanted.empty() || !recipe.program->sanitizers.empty()) {
        return false;
    }
    return std::ranges::any_of(recipe.languages, [&](const Language& language) {
        const auto is_source = [&](const Placement& file) { return language.has_source(file.name); };
        return language.mechanisms.contains(Mechanism::sanitizers) &&
               std::ranges::any_of(recipe.files, is_source);
    });
}

// Judging stretches the time limits of a sanitized program, and these are meant as they stand.
void set_limits(const Plan& plan, Step& step, const Limits& limits) {
    step.limits.cpu = 1s;
    step.relative = {};
    const double stretch = to_seconds(limits_of(plan, step, {}).cpu.value());
    step.limits = limits;
    step.limits.cpu = std::chrono::duration_cast<Duration>(limits.cpu.value() / stretch);
    step.limits.wall = std::chrono::duration_cast<Duration>(limits.wall.value() / stretch);
}

std::string with_lost_output(const std::string& hint) {
    constexpr const char* lost =
        "what it printed last was lost in a buffer, which fflush(stdout) would have sent";
    return hint.empty() ? lost : hint + "; " + lost;
}

// A sanitizer writes to a file or to stderr, and a terminal makes stderr part of the output.
std::string all_that_was_said(const TestEvidence& rerun) {
    return rerun.output + '\n' + rerun.errors + '\n' + rerun.details;
}

// GoogleTest says so when it is given a filter, as it is for a case that broke the run of them all.
bool was_run_apart(const Plan& plan, const TestEvidence& result) {
    return plan.entry.report && result.output.find("Note: Google Test filter") != std::string::npos;
}

// The places of the failures that a second run could explain. What a run of all a framework's cases finds may
// belong to any of them, so a case must be run by itself, unless the whole run failed.
std::vector<std::size_t> failures_to_diagnose(const Plan& plan, std::span<const TestEvidence> results) {
    const bool none_passed = std::ranges::count(results, Status::passed, &TestEvidence::status) == 0;
    std::vector<std::size_t> places;
    bool is_first = true;
    for (std::size_t place = 0; place < results.size(); ++place) {
        const TestEvidence& result = results[place];
        if (result.status != Status::failed) {
            continue;
        }
        const bool can_be_blamed = was_run_apart(plan, result) || (is_first && none_passed);
        const bool is_reported_by_framework = plan.entry.report && result.verdict == Verdict::wrong_answer;
        if (can_be_blamed && !is_reported_by_framework && !result.reused && !result.why().mistake) {
            places.push_back(place);
        }
        is_first = false;
    }
    return places;
}

} // namespace

bool wants_diagnosis(const Plan& plan, std::span<const TestEvidence> results) {
    const std::vector<std::size_t> failures = failures_to_diagnose(plan, results);
    if (failures.empty() || plan.obstacle) {
        return false;
    }
    // Outside the sandbox, a second run would have effects of its own.
    const bool is_offline =
        std::ranges::all_of(plan.entry.steps, [](const Step& step) { return step.network == Network::none; });
    if (!is_offline || !is_wholly_open(plan.entry, results) ||
        std::ranges::none_of(plan.builds, can_be_sanitized)) {
        return false;
    }
    try {
        const SubmittedSources sources(plan);
        return std::ranges::any_of(failures, [&](std::size_t place) {
            return symptom_of(results[place], sources.files()).has_value();
        });
    } catch (const std::system_error&) {
        return false;
    }
}

void Diagnoser::diagnose(const Plan& plan, const Test& test, std::span<TestEvidence> results) {
    for (const std::size_t place : failures_to_diagnose(plan, results)) {
        diagnose_one(plan, test_behind(plan.entry, test, results[place]), results[place]);
    }
}

void Diagnoser::diagnose_one(const Plan& plan, const Test& test, TestEvidence& result) {
    try {
        const SubmittedSources sources(plan);
        const std::optional<Symptom> shown = symptom_of(result, sources.files());
        if (!shown) {
            return;
        }
        const Symptom symptom = *shown;
        if (tests_ >= most_tests || spent_ >= most_time || vain_runs_[symptom] >= patience_for(symptom)) {
            return;
        }
        ++tests_;
        Patient patient{
            .plan = plan, .test = test, .result = result, .symptom = symptom, .files = sources.files()};
        for (const Build* build : plan.builds) {
            patient.builds.push_back(can_be_sanitized(build) ? sanitized(*build) : build);
        }
        const Discovery found = examine(patient);
        if (!found.mistake && !found.lost_output) {
            ++vain_runs_[symptom];
            return;
        }
        change_explanation(result, [&](Explanation& why) {
            why.mistake = found.mistake;
            if (found.lost_output) {
                why.hint = with_lost_output(why.hint);
            }
        });
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): the result stands without a diagnosis
    }
}

Diagnoser::Discovery Diagnoser::examine(const Patient& patient) {
    const TestEvidence rerun = run_again(patient, Symbols::without);
    // A sanitizer may stop the program sooner than it died, and then its buffer proves nothing.
    const bool was_cut_off = patient.symptom == Symptom::crash || is_time_limit(patient.result.verdict);
    const bool got_as_far = rerun.output == patient.result.output;
    return {.mistake = find_mistake(patient, rerun),
            .lost_output = was_cut_off && got_as_far && left_output_in_buffer(rerun.errors)};
}

std::optional<Mistake> Diagnoser::find_mistake(const Patient& patient, const TestEvidence& rerun) {
    const std::string said = all_that_was_said(rerun);
    const auto report = find_sanitizer_report(said, patient.files);
    // Sanitizers make frames larger, so a stack that sufficed may not now.
    if (!report || (is_stack_overflow(*report) && patient.symptom == Symptom::wrong)) {
        return std::nullopt;
    }
    Mistake mistake = mistake_in(*report, patient.files);
    if (!mistake.place) {
        // Reading the symbols costs more than the build did.
        const auto [known, is_new] = placed_.try_emplace(mistake.text + report->stack.offsets, mistake);
        if (is_new) {
            const std::string in_full = all_that_was_said(run_again(patient, Symbols::with));
            if (const auto full_report = find_sanitizer_report(in_full, patient.files)) {
                known->second = mistake_in(*full_report, patient.files);
            }
        }
        mistake = known->second;
    }
    // What lies wholly in the suite's files need not be why the submission failed, unless it crashed.
    if (!mistake.place && patient.symptom != Symptom::crash) {
        return std::nullopt;
    }
    return mistake;
}

TestEvidence Diagnoser::run_again(const Patient& patient, Symbols symbols) {
    Entry entry = patient.plan.entry;
    entry.report.reset();
    const std::string tests_prefix = patient.test.name + "/";
    if (was_run_apart(patient.plan, patient.result) && patient.result.name.starts_with(tests_prefix)) {
        const std::vector<std::string> cases{patient.result.name.substr(tests_prefix.size())};
        select_googletest_cases(entry.steps.back(), cases);
    }
    entry.steps.back().checker.reset();
    // No verdict is expected, since only a failure keeps what was printed.
    entry.steps.back().expect = {.verdicts = {}};
    const auto stage_for = [&](const StageRequest& request) { return resources_.stages.get(request); };
    const Plan plan = make_plan(patient.plan.suite, entry, resources_.fixed, patient.builds,
                                resources_.own_builds, stage_for);
    for (Step& step : entry.steps) {
        Limits limits =
            limits_for_diagnosis(limits_for(step, patient.test), patient.symptom, patient.result.usage);
        if (symbols == Symbols::with) {
            limits.cpu = limits.cpu.value() + time_for_symbols;
            limits.wall = limits.wall.value() + time_for_symbols;
        }
        set_limits(plan, step, limits);
        std::ranges::copy(diagnosis_run_environment(symbols == Symbols::with),
                          std::back_inserter(step.environment));
    }
    const Machine::Turn turn(machine_);
    TestEvidence rerun =
        run_test(plan, patient.test, *resources_.executors.borrow(), nullptr, no_log_).results.at(0);
    spent_ += rerun.usage.wall - rerun.usage.delay;
    return rerun;
}

// One that failed keeps its plans from running.
const Build* Diagnoser::sanitized(const Build& plain) {
    std::unique_ptr<Build>& build = builds_[&plain];
    if (!build) {
        Recipe recipe = plain.recipe;
        const auto program = static_cast<std::size_t>(recipe.program - resources_.suite.programs.data());
        recipe.program = &resources_.sanitized_programs.at(program);
        recipe.environment.push_back(diagnosis_build_variable());
        const Machine::Turn turn(machine_);
        build = resources_.builder.build(std::move(recipe), *resources_.builders.borrow(), no_log_);
        build->first_calls = plain.first_calls;
    }
    return build.get();
}

} // namespace usbox
