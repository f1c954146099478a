#include "harness/score/counting.hpp"

#include "harness/model/exact.hpp"

#include <algorithm>

namespace usbox {
namespace {

bool was_checked(const EntryPoints& entry, const TestEvidence& result) {
    if (result.status != Status::failed) {
        return result.status == Status::passed;
    }
    return entry.only_builds || result.verdict != Verdict::build_error;
}

Award as_manual(const EntryPoints& entry) {
    return {
        .stake = entry.total.value_or(Points{.numerator = 1}), .counting = entry.counting, .is_manual = true};
}

Award as_extra(const Award& award) {
    return {.points = award.points, .stake = award.max_points, .counting = Counting::extra};
}

Award as_penalty(const Award& award, bool is_taken) {
    Award penalty{.stake = award.max_points, .counting = Counting::penalty};
    if (is_taken) {
        penalty.deduction = to_points(std::max<Exact>(exact(award.max_points) - exact(award.points), 0));
    }
    return penalty;
}

} // namespace

void apply_counting(const EntryPoints& entry, const Evidence& evidence, std::span<Award> awards) {
    if (entry.counting == Counting::regular && !entry.is_manual) {
        return;
    }
    // Results are in suite order, so an entry's lie together.
    const auto results = std::ranges::equal_range(evidence.tests, entry.entry, {}, &TestEvidence::entry);
    const bool all_were_checked = std::ranges::all_of(
        results, [&](const TestEvidence& result) { return !result.counts || was_checked(entry, result); });
    auto place = static_cast<std::size_t>(results.begin() - evidence.tests.begin());
    for (const TestEvidence& result : results) {
        Award& award = awards[place];
        ++place;
        if (entry.is_manual) {
            award = as_manual(entry);
        } else if (entry.counting == Counting::extra) {
            award = as_extra(award);
        } else {
            const bool failed_its_check = result.status == Status::failed && was_checked(entry, result);
            award = as_penalty(award, all_were_checked || failed_its_check);
        }
    }
}

} // namespace usbox
