#include "harness/judge/reported_cases.hpp"

#include "harness/judge/framework_words.hpp"
#include "harness/judge/step_verdict.hpp"
#include "harness/text/glob.hpp"

#include <algorithm>
#include <utility>

namespace usbox {
namespace {

constexpr std::string_view shared_with_secrets =
    "the details are not shown, since hidden tests ran beside it";
constexpr std::string_view depends_on_secrets =
    "it goes otherwise without the hidden tests, so your code may keep something from one call to the next";

bool is_worth_nothing(const Entry& entry, const TestEvidence& result) {
    const std::string name = result.name.substr(entry.name.size() + 1);
    for (const PatternPoints& rule : entry.report->points_by_pattern) {
        if (names_case(rule.pattern, name)) {
            return rule.points.numerator == 0;
        }
    }
    return result.traits->weight && result.traits->weight->numerator == 0;
}

bool is_same_outcome(const TestEvidence& one, const TestEvidence& other) {
    return one.verdict == other.verdict &&
           one.credit.value_or(Credit{}).value == other.credit.value_or(Credit{}).value;
}

} // namespace

CaseResults::CaseResults(const Entry& entry, bool may_have_secrets)
    : entry_(entry), secrets_(*entry.report, may_have_secrets) {
    for (const std::string& name : entry.report->cases) {
        put(name, {});
    }
}

// Empty for the result of a whole run.
std::string CaseResults::name_of(const Item& item) const {
    const std::string& name = item.result.evidence.name;
    return name.substr(std::min(entry_.name.size() + 1, name.size()));
}

void CaseResults::put(const std::string& name, Item item) {
    item.result.evidence.name = entry_.name + "/" + name;
    const auto [place, is_new] = places_.emplace(name, items_.size());
    if (is_new) {
        items_.emplace_back();
    }
    items_[place->second] = std::move(item);
}

std::vector<std::string> CaseResults::take(const FrameworkRun& run, std::span<const std::string> wanted) {
    const RunNumber number = secrets_.note(run);
    std::vector<std::string> rest;
    bool has_shown_streams = false;
    for (const UnitCase& unit : choose_cases(run.cases, wanted)) {
        if (unit.state == UnitCase::State::missing) {
            rest.push_back(unit.name);
            continue;
        }
        CaseResult result = result_of_case(entry_, run, unit);
        if (result.evidence.falls_short() && !has_shown_streams) {
            add_streams(run, result.evidence);
            has_shown_streams = true;
        }
        put(unit.name, {.result = std::move(result), .run = number, .is_reported = true});
    }
    // Without a list, a failure outside any case has just become a case of its own.
    if (!wanted.empty()) {
        note_unlisted_cases(run, number);
    }
    const Expectation& expect = entry_.steps.back().expect;
    const bool may_end_so = expect.ending || expect.exit_code_file || run.result.exit == Exit(Exited{0});
    if (!may_end_so && rest.empty() && std::ranges::none_of(run.cases, &UnitCase::went_wrong)) {
        TestEvidence failure = run.result;
        record({.verdict = Verdict::runtime_error,
                .message = "ended with " + to_string(run.result.exit.value())},
               entry_.verdicts, failure);
        add_streams(run, failure);
        bad_exit_ = {.result = {std::move(failure)}, .run = number};
    }
    return rest;
}

void CaseResults::note_unlisted_cases(const FrameworkRun& run, RunNumber number) {
    for (const UnitCase& unit : run.cases) {
        const std::string full_name = unit.traits.group + "." + unit.name;
        if (places_.contains(unit.name) || places_.contains(full_name)) {
            continue;
        }
        const std::size_t parameters = unit.name.find_first_of("[(/");
        if (kind_of(unit) == CaseKind::tear_down) {
            outside_[unit.traits.group] = {.result = result_of_case(entry_, run, unit), .run = number};
        } else if (unit.was_run() && parameters != std::string::npos) {
            const std::string stem = unit.name.substr(0, parameters + 1);
            unlisted_stems_.insert({stem, unit.traits.group + "." + stem});
        }
    }
}

// A framework may name a case after something of the program's, such as a function that is its parameter.
void CaseResults::hold_if_renamed(const std::string& name, Item& item) const {
    if (std::ranges::any_of(unlisted_stems_,
                            [&](const std::string& stem) { return name.starts_with(stem); })) {
        item.result = {{.status = Status::error,
                        .verdict = Verdict::harness_error,
                        .message = "is missing from the report, which has the same test with other "
                                   "parameters; give the test's cases fixed ids"}};
    }
}

void CaseResults::blame(const FrameworkRun& run, std::span<const std::string> cases, Company company) {
    const Item failure{.result = failure_of(entry_, run, company), .run = secrets_.note(run)};
    Item item = failure;
    if (item.result.evidence.falls_short()) {
        add_streams(run, item.result.evidence);
    }
    if (cases.empty()) {
        items_.push_back(std::move(item));
        return;
    }
    const bool nothing_broke = run.is_sound() && std::ranges::none_of(run.cases, is_outside);
    for (const std::string& name : cases) {
        if (nothing_broke) {
            hold_if_renamed(name, item);
        }
        put(name, std::exchange(item, failure));
    }
}

void CaseResults::blame_no_case(const FrameworkRun& run, std::span<const std::string> cases) {
    bad_exit_ = {.result = failure_of(entry_, run, Company::others), .run = secrets_.note(run)};
    add_streams(run, bad_exit_->result.evidence);
    // But for the fault, a case that builds on another might have passed in this run.
    for (const std::string& name : cases) {
        if (!run.fault.empty() && items_[places_.at(name)].result.loses_points()) {
            put(name, *bad_exit_);
        }
    }
}

bool CaseResults::needs_retelling(const Item& item, const std::set<RunNumber>& with_secrets) const {
    return item.is_reported && item.result.speaker == Speaker::program && with_secrets.contains(item.run) &&
           secrets_.is_open(name_of(item));
}

std::vector<std::string> CaseResults::open_cases_to_retell() const {
    const std::set<RunNumber> with_secrets = secrets_.runs_with_secrets();
    if (entry_.hidden || with_secrets.empty()) {
        return {};
    }
    std::vector<std::string> needy;
    std::vector<std::string> others;
    for (const Item& item : items_) {
        if (needs_retelling(item, with_secrets)) {
            needy.push_back(name_of(item));
        } else if (item.is_reported && secrets_.is_open(name_of(item))) {
            others.push_back(name_of(item));
        }
    }
    if (!needy.empty()) {
        needy.insert(needy.end(), others.begin(), others.end());
    }
    return needy;
}

void CaseResults::retell(const FrameworkRun& run) {
    const RunNumber number = secrets_.note(run);
    const std::set<RunNumber> with_secrets = secrets_.runs_with_secrets();
    if (!run.is_sound() || !run.fault.empty() || with_secrets.contains(number)) {
        return;
    }
    bool has_shown_streams = false;
    for (const UnitCase& unit : choose_cases(run.cases, entry_.report->cases)) {
        Item& item = items_[places_.at(unit.name)];
        if (!unit.was_run() || !needs_retelling(item, with_secrets)) {
            continue;
        }
        TestEvidence& evidence = item.result.evidence;
        TestEvidence retold = result_of_case(entry_, run, unit).evidence;
        if (!is_same_outcome(retold, evidence)) {
            withhold(item.result, depends_on_secrets);
            continue;
        }
        if (retold.falls_short() && !has_shown_streams) {
            add_streams(run, retold);
            has_shown_streams = true;
        }
        retold.name = evidence.name;
        evidence = std::move(retold);
        item.run = number;
    }
}

void CaseResults::keep_secrets(Item& item, const std::set<RunNumber>& with_secrets) const {
    TestEvidence& evidence = item.result.evidence;
    if (!evidence.traits && evidence.falls_short()) {
        evidence.traits = secrets_.traits_of(name_of(item));
    }
    if (!with_secrets.contains(item.run) || !item.result.loses_points()) {
        return;
    }
    evidence.output.clear();
    evidence.errors.clear();
    // A student is asked for a list of cases, and is shown nothing of a hidden one.
    const auto traits = secrets_.traits_of(name_of(item));
    const bool is_for_staff = entry_.report->cases.empty() || entry_.hidden || (traits && traits->is_hidden);
    if (!is_for_staff) {
        withhold(item.result, shared_with_secrets);
    }
}

void CaseResults::charge(const std::string& group, TestEvidence failure) {
    const auto is_in_group = [&](const Item& item) {
        return item.result.evidence.traits && item.result.evidence.traits->group == group;
    };
    const bool names_a_group = !group.empty() && std::ranges::any_of(items_, is_in_group);
    TestEvidence* payer = nullptr;
    for (Item& item : items_) {
        TestEvidence& result = item.result.evidence;
        const bool can_pay =
            result.status == Status::passed && result.traits && (!names_a_group || is_in_group(item));
        const bool any_will_do = payer == nullptr || is_worth_nothing(entry_, *payer);
        if (can_pay && (any_will_do || !is_worth_nothing(entry_, result))) {
            payer = &result;
        }
    }
    if (payer == nullptr) {
        return;
    }
    failure.name = payer->name;
    failure.traits = payer->traits;
    failure.message.insert(0, "passed, but the run failed outside any test: ");
    *payer = std::move(failure);
}

std::vector<TestEvidence> CaseResults::finish() && {
    const std::set<RunNumber> with_secrets = secrets_.runs_with_secrets();
    for (Item& item : items_) {
        keep_secrets(item, with_secrets);
    }
    for (auto& [group, failure] : outside_) {
        keep_secrets(failure, with_secrets);
        charge(group, std::move(failure.result.evidence));
    }
    const auto falls_short = [](const Item& item) { return item.result.evidence.falls_short(); };
    if (bad_exit_ && std::ranges::none_of(items_, falls_short)) {
        keep_secrets(*bad_exit_, with_secrets);
        charge({}, std::move(bad_exit_->result.evidence));
    }
    std::vector<TestEvidence> results;
    results.reserve(items_.size());
    for (Item& item : items_) {
        results.push_back(std::move(item.result.evidence));
    }
    return results;
}

} // namespace usbox
