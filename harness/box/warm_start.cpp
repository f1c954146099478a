#include "harness/box/warm_start.hpp"

#include <algorithm>
#include <csignal>

namespace usbox {
namespace {

template <typename Amount>
bool is_near(Amount used, const std::optional<Amount>& limit) {
    if constexpr (std::is_same_v<Amount, Duration>) {
        return limit && 5 * used > 4 * *limit;
    } else {
        return limit && 5 * used.count > 4 * limit->count;
    }
}

// A template shares the host's troubles with a cold start, which the harness has other answers to.
bool may_be_the_templates(const Fault& fault) {
    return fault.kind == Fault::Kind::lasting || fault.kind == Fault::Kind::passing ||
           fault.kind == Fault::Kind::exec;
}

// For a run that was stopped at its wall limit.
bool would_reach_cpu_limit_first(const Usage& usage, const Limits& limits, Duration head_start) {
    return limits.cpu && limits.cpu < limits.wall && usage.cpu + head_start > *limits.cpu;
}

} // namespace

bool allows_warm_start(const Limits& limits) {
    // A fork has the template's address space, which is laid out a little differently.
    return !limits.address_space;
}

bool allows_warm_start(const Limits& limits, const protocol::HeadStart& head_start) {
    const Duration time = 2 * head_start.cpu;
    const Bytes memory = head_start.resident + head_start.resident;
    const bool has_room_for_threads = !limits.processes || head_start.threads <= *limits.processes;
    return !is_near(time, limits.cpu) && !is_near(time, limits.wall) && !is_near(memory, limits.memory) &&
           has_room_for_threads;
}

Usage with_head_start(const Outcome& outcome, const protocol::HeadStart& head_start) {
    Usage usage = outcome.usage;
    // A fork maps only those pages of the interpreter's files that it touches itself.
    usage.memory = std::max(usage.memory, head_start.resident);
    if (!outcome.was_killed) {
        usage.cpu += head_start.cpu;
        usage.wall += head_start.cpu;
    }
    return usage;
}

bool needs_cold_run(const Outcome& outcome, const Limits& limits, const protocol::HeadStart& head_start) {
    if (const auto* fault = outcome.caused_by<Fault>()) {
        return may_be_the_templates(*fault);
    }
    // The program never began. In a conversation, the other side's ending may hide that fault.
    if (!outcome.exit) {
        return true;
    }
    const Usage& usage = outcome.usage;
    if (is_near(usage.memory + head_start.resident, limits.memory)) {
        return true;
    }
    // A crash may be a stack overflow, and the fork has a little less stack.
    const bool has_crashed = std::holds_alternative<Signalled>(*outcome.exit) && !outcome.was_killed;
    // A fork aborts if it is stopped after work that a cold start would not have done.
    const bool has_aborted = *outcome.exit == Exit(Signalled{SIGABRT});
    if (has_crashed || has_aborted) {
        return true;
    }
    if (const auto* violation = outcome.caused_by<Violation>()) {
        if (violation->limit == Limit::memory || violation->limit == Limit::processes) {
            return true;
        }
        if (violation->limit == Limit::cpu && outcome.was_killed) {
            return false;
        }
        if (violation->limit == Limit::wall && outcome.was_killed) {
            return would_reach_cpu_limit_first(usage, limits, head_start.cpu);
        }
    }
    const Duration uncounted = outcome.was_killed ? head_start.cpu : Duration{};
    return is_near(usage.cpu + uncounted, limits.cpu) ||
           is_near(usage.wall - usage.delay + uncounted, limits.wall);
}

} // namespace usbox
