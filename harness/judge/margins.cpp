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
    // The waits of children that have ended are not known, so a run that both worked and idled may have had
    // more.
    const Duration limit = std::get<Duration>(violation->allowed);
    const Usage& usage = outcome.usage;
    return violation->limit == Limit::wall && usage.cpu > limit / 20 && usage.cpu < limit - limit / 10;
}

std::optional<Limit> limit_nearly_reached(const Outcome& outcome, const Limits& limits) {
    const Usage& usage = outcome.usage;
    if (limits.cpu && 5 * usage.cpu > 4 * *limits.cpu) {
        return Limit::cpu;
    }
    if (limits.wall && 5 * (usage.wall - usage.delay) > 4 * *limits.wall) {
        return Limit::wall;
    }
    return limits.memory && 5 * usage.memory.count > 4 * limits.memory->count ? std::optional(Limit::memory)
                                                                              : std::nullopt;
}

} // namespace usbox
