#include "harness/judge/case_secrets.hpp"

#include "harness/judge/framework_words.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool is_secret(const CaseTraits& traits) {
    return traits.is_hidden || traits.hides_errors;
}

// A run that broke, or whose runner leaves a case out of its report, may have run more than it says.
bool ran_no_case(const FrameworkRun& run) {
    const auto is_set_up = [](const UnitCase& unit) { return kind_of(unit) == CaseKind::set_up; };
    return !run.was_reached ||
           (run.is_sound() && !run.cases.empty() && std::ranges::all_of(run.cases, is_set_up));
}

} // namespace

CaseSecrets::CaseSecrets(const UnitReport& report, bool may_have_secrets)
    : report_(report), has_secrets_(may_have_secrets && report.reference.empty()) {
    for (const auto& [name, known] : report.reference) {
        has_secrets_ = has_secrets_ || is_secret(*known.traits);
    }
}

CaseSecrets::RunNumber CaseSecrets::note(const FrameworkRun& run) {
    Run noted;
    noted.has_secret =
        std::ranges::any_of(run.cases, [](const UnitCase& unit) { return is_secret(unit.traits); });
    has_secrets_ = has_secrets_ || noted.has_secret;
    if (!ran_no_case(run)) {
        noted.cases = run.asked_for.value_or(report_.cases);
        const bool ran_unknown_cases = report_.cases.empty() && !run.is_sound();
        noted.has_secret = noted.has_secret || (ran_unknown_cases && has_secrets_);
    }
    // A framework that cannot be steered runs more than it is asked for.
    for (const UnitCase& unit : choose_cases(run.cases, report_.cases)) {
        if (!unit.was_run()) {
            continue;
        }
        noted.cases.push_back(unit.name);
        if (const auto known = traits_of(unit.name); !known || is_secret(unit.traits)) {
            reported_[unit.name] = std::make_shared<CaseTraits>(unit.traits);
        }
    }
    runs_.push_back(std::move(noted));
    return runs_.size() - 1;
}

std::shared_ptr<const CaseTraits> CaseSecrets::traits_of(const std::string& name) const {
    if (const auto known = report_.reference.find(name); known != report_.reference.end()) {
        return known->second.traits;
    }
    const auto known = reported_.find(name);
    return known == reported_.end() ? nullptr : known->second;
}

bool CaseSecrets::is_open(const std::string& name) const {
    const auto traits = traits_of(name);
    return traits ? !is_secret(*traits) : !has_secrets_;
}

std::set<CaseSecrets::RunNumber> CaseSecrets::runs_with_secrets() const {
    std::set<RunNumber> numbers;
    for (RunNumber number = 0; has_secrets_ && number < runs_.size(); ++number) {
        const Run& run = runs_[number];
        if (run.has_secret ||
            !std::ranges::all_of(run.cases, [&](const std::string& name) { return is_open(name); })) {
            numbers.insert(number);
        }
    }
    return numbers;
}

} // namespace usbox
