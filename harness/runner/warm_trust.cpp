#include "harness/runner/warm_trust.hpp"

#include "harness/model/exact.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool have_equal_credit(const TestEvidence& one, const TestEvidence& other) {
    if (!one.credit || !other.credit) {
        return !one.credit && !other.credit;
    }
    return one.credit->is_fraction == other.credit->is_fraction &&
           exact(one.credit->value) == exact(other.credit->value);
}

} // namespace

bool has_warm_starts(const Language& language, const Modes& modes) {
    const auto uses = [&](std::string_view tool) { return std::ranges::count(language.tools, tool) > 0; };
    const bool has_templates = uses("python3") && modes.isolation == Isolation::namespaces;
    return modes.startup == Startup::warm && (has_templates || uses("javac"));
}

std::optional<Shortfall> shortfall_of(std::span<const TestEvidence> results) {
    const auto is_out_of_time = [](const TestEvidence& result) { return is_time_limit(result.verdict); };
    if (std::ranges::any_of(results, is_out_of_time)) {
        return std::nullopt;
    }
    if (std::ranges::any_of(results, &TestEvidence::went_wrong)) {
        return Shortfall::failure;
    }
    const auto may_be_partial = [](const TestEvidence& result) {
        return result.credit && !(result.credit->is_fraction && exact(result.credit->value) >= 1);
    };
    return std::ranges::any_of(results, may_be_partial) ? std::optional(Shortfall::credit) : std::nullopt;
}

bool is_sampled_answer(const Entry& entry, const Test& test) {
    constexpr std::size_t stride = 4;
    const bool is_probe = test.call && entry.calls[*test.call].is_probe;
    return (entry.keeps_output || is_probe) && test.place % stride == stride - 1;
}

bool are_alike(std::span<const TestEvidence> warm, std::span<const TestEvidence> cold, const Entry& entry) {
    return std::ranges::equal(warm, cold, [&](const TestEvidence& one, const TestEvidence& other) {
        const bool is_judged_alike = one.name == other.name && one.status == other.status &&
                                     one.verdict == other.verdict && have_equal_credit(one, other);
        if (!is_judged_alike || entry.report) {
            return is_judged_alike;
        }
        // A probe's value is in its details.
        return one.exit == other.exit && one.output == other.output && one.errors == other.errors &&
               one.details == other.details;
    });
}

WarmTrust::WarmTrust(const Suite& suite) : warm_results_(suite.tests.size()) {}

bool WarmTrust::is_vouched_for(std::size_t entry, std::size_t test, Shortfall shortfall) const {
    const std::scoped_lock lock(mutex_);
    const auto first = first_borne_out_.find({entry, shortfall});
    return !is_lost_ && first != first_borne_out_.end() && first->second <= test;
}

void WarmTrust::note_borne_out(std::size_t entry, std::size_t test, Shortfall shortfall) {
    const std::scoped_lock lock(mutex_);
    std::size_t& first = first_borne_out_.try_emplace({entry, shortfall}, test).first->second;
    first = std::min(first, test);
}

void WarmTrust::note_warm_result(std::size_t test) {
    const std::scoped_lock lock(mutex_);
    warm_results_[test] = true;
}

void WarmTrust::lose() {
    const std::scoped_lock lock(mutex_);
    is_lost_ = true;
}

bool WarmTrust::is_lost() const {
    const std::scoped_lock lock(mutex_);
    return is_lost_;
}

bool WarmTrust::has_warm_result(std::size_t test) const {
    const std::scoped_lock lock(mutex_);
    return warm_results_[test];
}

} // namespace usbox
