#include "harness/judge/margins.hpp"

#include "harness/model/verdict.hpp"

#include <algorithm>

namespace usbox {

bool load_may_have_decided(const Outcome& outcome) {
    const auto* violation = outcome.caused_by<Violation>();
    if (violation == nullptr || !is_time_limit(verdict_for(violation->limit))) {
        return false;
    }
    if (!outcome.was_killed) {
        return true;
    }
    // Each wait for a CPU that was seen has put off the deadline. Only a run that idled has room for others,
    // and only work that was not seen, such as that of children that have ended, can hide them.
    const Duration limit = std::get<Duration>(violation->allowed);
    const Duration cpu = outcome.usage.cpu;
    const bool worked_unseen = std::min(cpu, outcome.unseen.value_or(cpu)) > limit / 20;
    const bool idled = cpu < limit - limit / 10;
    return violation->limit == Limit::wall && worked_unseen && idled;
}

std::optional<Limit> limit_nearly_reached(const Outcome& outcome, const Limits& limits) {
    const auto is_near = [](auto used, auto allowed) { return 5 * used > 4 * allowed; };
    const Usage& usage = outcome.usage;
    if (limits.cpu && is_near(usage.cpu, *limits.cpu)) {
        return Limit::cpu;
    }
    if (limits.wall && is_near(usage.wall - usage.delay, *limits.wall)) {
        return Limit::wall;
    }
    if (limits.memory && is_near(usage.memory.count, limits.memory->count)) {
        return Limit::memory;
    }
    return std::nullopt;
}

} // namespace usbox
