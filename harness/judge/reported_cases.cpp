#include "harness/judge/reported_cases.hpp"

#include "harness/judge/framework_words.hpp"
#include "harness/judge/step_verdict.hpp"
#include "harness/model/exact.hpp"
#include "harness/text/glob.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using State = UnitCase::State;

constexpr std::size_t details_size = std::size_t{8} << 10;
constexpr std::size_t stream_size = std::size_t{4} << 10;

bool is_secret(const CaseTraits& traits) {
    return traits.is_hidden || traits.hides_errors;
}

StepVerdict verdict_of(const UnitCase& unit) {
    if (unit.state == State::passed) {
        return {};
    }
    if (unit.state == State::skipped) {
        return {.verdict = Verdict::runtime_error, .message = "was skipped"};
    }
    return {.verdict = unit.state == State::failed ? Verdict::wrong_answer : Verdict::runtime_error,
            .message = message_of(unit),
            .details = excerpt(without_framework_frames(unit.details), details_size)};
}

TestEvidence without_streams(TestEvidence result) {
    result.output = {};
    result.errors = {};
    return result;
}

// A case that gives itself a score earns that, even if it fails afterwards.
void heed_score(const UnitCase& unit, StepVerdict& found, TestEvidence& result) {
    if (!unit.score || !unit.traits.weight || exact(*unit.traits.weight) == 0) {
        return;
    }
    const Exact share = exact(*unit.score) / exact(*unit.traits.weight);
    const bool is_short = share < 1;
    const bool earns = share > 0;
    if (is_short && found.message.empty()) {
        found.message = fmt::format("scored {} of {}", rounded(*unit.score), rounded(*unit.traits.weight));
    }
    if (earns) {
        found.verdict = Verdict::ok;
        found.details.clear();
    } else if (found.verdict == Verdict::ok) {
        found.verdict = Verdict::wrong_answer;
    }
    if (earns && is_short) {
        result.credit = {.value = to_points(share), .is_fraction = true};
    }
}

TestEvidence result_of_case(const Entry& entry, TestEvidence result, const UnitCase& unit) {
    // Where the suite lists its cases, skipping one is a way to fail it.
    if (unit.state == State::skipped && entry.report->cases.empty()) {
        return {.counts = false, .message = unit.message};
    }
    result.usage.wall = unit.time;
    result.traits = std::make_shared<CaseTraits>(unit.traits);
    StepVerdict found = verdict_of(unit);
    heed_score(unit, found, result);
    record(std::move(found), entry.verdicts, result);
    return result;
}

bool is_worth_nothing(const Entry& entry, const TestEvidence& result) {
    const std::string name = result.name.substr(entry.name.size() + 1);
    for (const PatternPoints& rule : entry.report->points_by_pattern) {
        if (names_case(rule.pattern, name)) {
            return rule.points.numerator == 0;
        }
    }
    return result.traits->weight && result.traits->weight->numerator == 0;
}

} // namespace

CaseResults::CaseResults(const Entry& entry, bool may_have_secrets)
    : entry_(entry), has_secrets_(may_have_secrets && entry.report->reference.empty()) {
    for (const auto& [name, known] : entry.report->reference) {
        has_secrets_ = has_secrets_ || is_secret(*known.traits);
    }
    for (const std::string& name : entry.report->cases) {
        put(name, {});
    }
}

void CaseResults::put(const std::string& name, TestEvidence result) {
    result.name = entry_.name + "/" + name;
    const auto [place, is_new] = places_.emplace(name, results_.size());
    if (is_new) {
        results_.emplace_back();
    }
    results_[place->second] = std::move(result);
}

// What a run printed may tell of any case that it ran.
void CaseResults::add_streams(const FrameworkRun& run, bool is_one_case, TestEvidence& result) const {
    const bool ran_a_secret =
        std::ranges::any_of(run.cases, [](const UnitCase& unit) { return is_secret(unit.traits); });
    if (ran_a_secret || (has_secrets_ && !is_one_case)) {
        return;
    }
    result.output = excerpt(without_tracebacks(run.result.output, run.cases), stream_size);
    result.errors = excerpt(without_tracebacks(run.result.errors, run.cases), stream_size);
}

std::vector<std::string> CaseResults::take(const FrameworkRun& run, std::span<const std::string> wanted) {
    const TestEvidence common = without_streams(run.result);
    std::vector<std::string> rest;
    bool has_shown_streams = false;
    for (const UnitCase& unit : choose_cases(run.cases, wanted)) {
        if (unit.state == State::missing) {
            rest.push_back(unit.name);
            continue;
        }
        TestEvidence result = result_of_case(entry_, common, unit);
        if (result.falls_short() && !has_shown_streams) {
            add_streams(run, false, result);
            has_shown_streams = true;
        }
        put(unit.name, std::move(result));
    }
    // Without a list, a failure outside any case has just become a case of its own.
    if (!wanted.empty()) {
        note_failures_outside(run);
    }
    const Expectation& expect = entry_.steps.back().expect;
    const bool may_end_so = expect.ending || expect.exit_code_file || run.result.exit == Exit(Exited{0});
    if (!may_end_so && rest.empty() && std::ranges::none_of(run.cases, &UnitCase::went_wrong)) {
        bad_exit_ = common;
        record({.verdict = Verdict::runtime_error,
                .message = "ended with " + to_string(run.result.exit.value())},
               entry_.verdicts, *bad_exit_);
        add_streams(run, false, *bad_exit_);
    }
    return rest;
}

void CaseResults::note_failures_outside(const FrameworkRun& run) {
    for (const UnitCase& unit : run.cases) {
        if (kind_of(unit) == CaseKind::tear_down && !places_.contains(unit.name)) {
            outside_[unit.traits.group] = {unit.traits.group,
                                           result_of_case(entry_, without_streams(run.result), unit)};
        }
    }
}

TestEvidence CaseResults::failure_of(const FrameworkRun& run, bool is_one_case) const {
    TestEvidence result = without_streams(run.result);
    if (!run.was_reached || result.verdict != Verdict::ok) {
        return result;
    }
    StepVerdict found{.verdict = Verdict::runtime_error, .message = "is missing from the report"};
    const std::string file = visible_line(entry_.report->file);
    if (const auto outside = std::ranges::find_if(run.cases, is_outside); outside != run.cases.end()) {
        found = verdict_of(*outside);
    } else if (is_one_case) {
        found.message =
            fmt::format("ended with {} before it reported this test", to_string(result.exit.value()));
    } else if (!run.problem.empty()) {
        found.message = fmt::format("the report {} {}", file, run.problem);
    } else if (entry_.report->cases.empty()) {
        found.message = fmt::format("the report {} holds {}", file,
                                    run.cases.empty() ? "no test case" : "only skipped cases");
    }
    record(std::move(found), entry_.verdicts, result);
    return result;
}

void CaseResults::blame(const FrameworkRun& run, std::span<const std::string> cases, bool were_apart) {
    const bool is_one_case = were_apart && cases.size() == 1;
    const TestEvidence failure = failure_of(run, is_one_case);
    TestEvidence first = failure;
    if (first.falls_short()) {
        const auto known =
            is_one_case ? entry_.report->reference.find(cases.front()) : entry_.report->reference.end();
        add_streams(run, known != entry_.report->reference.end() && !is_secret(*known->second.traits), first);
    }
    if (cases.empty()) {
        results_.push_back(std::move(first));
        return;
    }
    put(cases.front(), std::move(first));
    for (const std::string& name : cases.subspan(1)) {
        put(name, failure);
    }
}

void CaseResults::blame_no_case(const FrameworkRun& run) {
    bad_exit_ = failure_of(run, false);
    add_streams(run, false, *bad_exit_);
}

void CaseResults::charge(const OutsideFailure& failure) {
    const auto is_in_group = [&](const TestEvidence& result) {
        return result.traits && result.traits->group == failure.group;
    };
    const bool names_a_group = !failure.group.empty() && std::ranges::any_of(results_, is_in_group);
    const auto can_pay = [&](const TestEvidence& result) {
        return result.status == Status::passed && result.traits && (!names_a_group || is_in_group(result));
    };
    TestEvidence* payer = nullptr;
    for (TestEvidence& result : results_) {
        const bool any_will_do = payer == nullptr || is_worth_nothing(entry_, *payer);
        if (can_pay(result) && (any_will_do || !is_worth_nothing(entry_, result))) {
            payer = &result;
        }
    }
    if (payer == nullptr) {
        return;
    }
    TestEvidence charged = failure.result;
    charged.name = payer->name;
    charged.traits = payer->traits;
    charged.message.insert(0, "passed, but the run failed outside any test: ");
    *payer = std::move(charged);
}

std::vector<TestEvidence> CaseResults::finish() && {
    for (const auto& [group, failure] : outside_) {
        charge(failure);
    }
    if (bad_exit_ && std::ranges::none_of(results_, &TestEvidence::falls_short)) {
        charge({.result = *bad_exit_});
    }
    return std::move(results_);
}

} // namespace usbox
