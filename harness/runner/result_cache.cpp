#include "harness/runner/result_cache.hpp"

#include "harness/judge/credit.hpp"
#include "harness/store/result_store.hpp"
#include "harness/suite/gates.hpp"

#include <algorithm>

namespace usbox {

std::string ResultCache::key_for(const Submission& submission, const Plan& plan) {
    // While expected files are being written, a test passes whatever it prints.
    if (options_.store == nullptr || options_.update_expected ||
        submission.role == Submission::Role::do_nothing) {
        return {};
    }
    // --repeat turns retries off, so its failures cannot stand for those of another run.
    if (options_.repeat > 1 && plan.entry.gates && plan.entry.gates->retries > 0) {
        return {};
    }
    return keys_.for_plan(plan);
}

ResultCache::Slot ResultCache::slot_for(const Submission& submission, const std::string& plan_key,
                                        const Test& test) {
    Slot slot{.submission = submission.origin.id, .test = test.name};
    if (!plan_key.empty()) {
        slot.key = keys_.for_test(plan_key, test);
    }
    return slot;
}

std::optional<std::vector<TestEvidence>> ResultCache::find(const Slot& slot, const Entry& entry) const {
    if (!options_.reuse || slot.key.empty()) {
        return std::nullopt;
    }
    auto stored = options_.store->find(slot.submission, slot.test, slot.key);
    // The test's points may have been lowered since a judge gave its score.
    if (stored && stored->front().credit && !is_in_range(entry, *stored->front().credit)) {
        return std::nullopt;
    }
    return stored;
}

void ResultCache::put(const Slot& slot, const std::vector<TestEvidence>& results) const {
    const bool was_judged = std::ranges::count(results, Status::error, &TestEvidence::status) == 0;
    // Waivers are applied anew in each run, so a result that one has changed, or has kept from its
    // retries, must not be stored.
    const auto is_waived = [](const TestEvidence& result) { return result.waiver != Waiver::none; };
    if (was_judged && std::ranges::none_of(results, is_waived) && !slot.key.empty()) {
        options_.store->put(slot.submission, slot.test, slot.key, results);
    }
}

} // namespace usbox
