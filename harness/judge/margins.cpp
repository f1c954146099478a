#include "harness/judge/margins.hpp"

#include "harness/model/verdict.hpp"

namespace usbox {

bool load_may_have_decided(const Outcome& outcome) {
    const auto* violation = outcome.caused_by<Violation>();
    if (violation == nullptr || !is_time_limit(verdict_for(violation->limit))) {
        return false;
    }
    if (!outcome.was_killed) {
        return true;
    }
    // The waits of children that have ended are not known, so a run that both worked and idled may have
    // waited for a CPU longer than was seen.
    const Duration limit = std::get<Duration>(violation->allowed);
    const bool worked = outcome.usage.cpu > limit / 20;
    const bool idled = outcome.usage.cpu < limit - limit / 10;
    return violation->limit == Limit::wall && worked && idled;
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
