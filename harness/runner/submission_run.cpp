#include "harness/runner/submission_run.hpp"

#include "harness/runner/build_task.hpp"
#include "harness/runner/diagnoser.hpp"
#include "harness/runner/gating.hpp"
#include "harness/runner/skipping.hpp"
#include "harness/runner/test_task.hpp"
#include "harness/suite/gates.hpp"
#include "harness/suite/needs.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {

using Role = Submission::Role;

namespace {

// A waiver clears the verdict of any one case, so the first does not tell.
bool has_run(std::span<const TestEvidence> results) {
    return std::ranges::any_of(results,
                               [](const TestEvidence& result) { return result.verdict.has_value(); });
}

} // namespace

SubmissionRun::SubmissionRun(const BatchContext& batch, const Submission& submission,
                             std::shared_ptr<const SharedResults> twins_results)
    : batch_(batch), suite_(batch.suite), options_(batch.options), submission_(submission),
      twins_results_(std::move(twins_results)), builds_(suite_.programs.size()),
      entries_(suite_.entries.size()), results_(suite_.tests.size()), undiagnosed_(suite_.tests.size()),
      trust_(suite_) {}

void SubmissionRun::build(std::size_t program) {
    builds_[program] = build_submitted_program(batch_, program, submission_);
}

const Build* SubmissionRun::build_of(std::size_t program) const {
    if (suite_.programs[program].wanted.empty()) {
        return batch_.resources.own_builds[program].get();
    }
    return builds_[program].build.get();
}

void SubmissionRun::open_entry(std::size_t index) {
    Session::Resources& resources = batch_.resources;
    const Entry& entry = suite_.entries[index];
    EntryTurn turn{.mode = resources.host.modes().isolation, .role = submission_.role};
    std::vector<const Build*> builds;
    for (const std::size_t program : entry.programs) {
        if (const Build* built = build_of(program)) {
            builds.push_back(built);
            // A stored result or build counts too, since it may have started warm.
            const Language* language = built->recipe.language;
            if (language != nullptr && has_warm_starts(*language, resources.host.modes())) {
                resources.has_used_warm_starts = true;
            }
        } else {
            turn.lacks_a_build = true;
        }
    }
    for (const std::size_t need : entry.needs) {
        if (!turn.unmet_need && !entries_[need].passed) {
            turn.unmet_need = need;
        }
    }

    EntryState& own = entries_[index];
    if (auto skipped = reason_to_skip(suite_, entry, turn)) {
        own.skipped = std::move(*skipped);
        return;
    }
    const auto stage_for = [&](const StageRequest& request) { return resources.stages.get(request); };
    own.plan.emplace(
        make_plan(suite_, entry, resources.fixed, std::move(builds), resources.own_builds, stage_for));
    own.plan->does_nothing = submission_.role == Role::do_nothing;
    own.key = batch_.cache.key_for(submission_, *own.plan);
}

std::span<const TestEvidence> SubmissionRun::test(std::size_t index) {
    const Test& test = suite_.tests[index];
    EntryState& entry = entries_[test.entry];
    std::vector<TestEvidence>& results = results_[index];
    if (timed_out_) {
        results = {
            {.name = test.name, .counts = false, .message = "not run: another test had run out of time"}};
    } else if (entry.plan && reason_for_skip(suite_.entries[test.entry], test.name) == nullptr) {
        results = find_or_run(index);
    } else {
        results = skip(test, entry.skipped);
    }
    apply_waivers(suite_.entries[test.entry], submission_.role, results);

    const auto is_out_of_time = [](const TestEvidence& result) { return is_time_limit(result.verdict); };
    if (options_.stops_at_time_limit && std::ranges::any_of(results, is_out_of_time)) {
        timed_out_ = true;
    }
    if (std::ranges::any_of(results, &TestEvidence::falls_short)) {
        entry.passed = false;
    }
    return results;
}

std::vector<TestEvidence> SubmissionRun::skip(const Test& test, TestEvidence reason) const {
    // An earlier test's working folder must not pass for this one's.
    if (options_.keep_folder) {
        std::filesystem::remove_all(*options_.keep_folder);
    }
    reason.name = test.name;
    return for_each_case(suite_.entries[test.entry], std::move(reason));
}

std::vector<TestEvidence> SubmissionRun::find_or_run(std::size_t index) {
    const Test& test = suite_.tests[index];
    EntryState& entry = entries_[test.entry];
    const Plan& plan = entry.plan.value();
    const ResultCache::Slot slot = batch_.cache.slot_for(submission_, entry.key, test);
    // What is stored for a test that has run warm is what is being replaced.
    auto stored = trust_.has_warm_result(index) ? std::nullopt : batch_.cache.find(slot, plan.entry);
    if (stored) {
        return std::move(*stored);
    }
    if (auto shared = find_shared(index, slot)) {
        batch_.cache.put(slot, *shared);
        return std::move(*shared);
    }
    std::vector<TestEvidence> results = run_test_task(batch_, submission_, plan, index, trust_);
    batch_.cache.put(slot, results);
    if (submission_.role == Role::student && wants_diagnosis(plan, results)) {
        undiagnosed_[index] = slot;
        entry.awaits_diagnosis = true;
    }
    return results;
}

std::optional<std::vector<TestEvidence>> SubmissionRun::find_shared(std::size_t index,
                                                                    const ResultCache::Slot& slot) const {
    if (!twins_results_) {
        return std::nullopt;
    }
    auto shared = twins_results_->find(index, slot.key);
    if (shared) {
        batch_.logged(submission_.origin.id, suite_.tests[index].name, [&](EventLog& log) {
            log.write(Component::sandbox, [&] {
                return fmt::format("not run: the result of {}, whose files are the same, stands for it",
                                   quote(twins_results_->owner()));
            });
        });
    }
    return shared;
}

void SubmissionRun::close_entry(std::size_t index) {
    if (!entries_[index].awaits_diagnosis) {
        entries_[index].plan.reset();
    }
}

// An entry that was skipped for a need that is now met has its turn too, and one whose need now fails is
// skipped.
void SubmissionRun::replace_warm_results() {
    // A test that ran out of time does not keep earlier ones from being run again.
    const bool had_timed_out = timed_out_.exchange(false);
    std::vector<std::vector<std::size_t>> tests_by_entry(suite_.entries.size());
    for (std::size_t index = 0; index < suite_.tests.size(); ++index) {
        tests_by_entry[suite_.tests[index].entry].push_back(index);
    }
    for (const std::size_t place : in_order_of_need(suite_.entries)) {
        if (tests_by_entry[place].empty()) {
            continue;
        }
        EntryState& entry = entries_[place];
        entry.plan.reset();
        entry.passed = true;
        open_entry(place);
        for (const std::size_t index : tests_by_entry[place]) {
            const bool was_skipped = !has_run(results_[index]);
            if (trust_.has_warm_result(index) || !entry.plan || (was_skipped && !had_timed_out)) {
                undiagnosed_[index].reset();
                test(index);
            } else if (std::ranges::any_of(results_[index], &TestEvidence::falls_short)) {
                entry.passed = false;
            }
        }
    }
}

// In the suite's order and on one thread, so that which tests are run again does not depend on timing.
void SubmissionRun::diagnose() {
    if (trust_.is_lost()) {
        replace_warm_results();
    }
    Diagnoser diagnoser(batch_.resources, batch_.machine);
    for (std::size_t index = 0; index < suite_.tests.size(); ++index) {
        if (const std::optional<ResultCache::Slot>& slot = undiagnosed_[index]) {
            const Test& test = suite_.tests[index];
            diagnoser.diagnose(entries_[test.entry].plan.value(), test, results_[index]);
            batch_.cache.put(*slot, results_[index]);
        }
    }
}

SharedResults SubmissionRun::results_to_share() const {
    SharedResults shared(submission_.origin.id, suite_.tests.size());
    for (std::size_t index = 0; index < suite_.tests.size(); ++index) {
        const Test& test = suite_.tests[index];
        const ResultCache::Slot slot = batch_.cache.slot_for(submission_, entries_[test.entry].key, test);
        // A test that was left out has a key too.
        if (has_run(results_[index])) {
            shared.keep(index, slot.key, results_[index]);
        }
    }
    return shared;
}

Evidence SubmissionRun::close() && {
    const char* why_unfinished = batch_.resources.interrupt.stop_requested()
                                     ? "not finished: interrupted"
                                     : "not run: stopped at the first failure";
    Evidence evidence =
        collect_evidence(suite_, submission_, std::move(results_), {.message = why_unfinished});
    for (std::size_t program = 0; program < suite_.programs.size(); ++program) {
        // The suite's own builds are not a student's concern.
        const std::unique_ptr<Build>& own = batch_.resources.own_builds[program];
        if (own && !submission_.is_one_of_many()) {
            record_build(*own, evidence);
        }
        record_build(builds_[program], evidence);
    }
    return evidence;
}

} // namespace usbox
