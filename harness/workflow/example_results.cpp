#include "harness/workflow/example_results.hpp"

#include "harness/judge/margins.hpp"

#include <algorithm>

namespace usbox {

std::optional<PackageVerdict> package_verdict(const TestEvidence& result) {
    if (!result.verdict || result.verdict == Verdict::build_error ||
        result.verdict == Verdict::harness_error) {
        return std::nullopt;
    }
    if (result.verdict == Verdict::ok) {
        return PackageVerdict::accepted;
    }
    if (result.verdict == Verdict::wrong_answer) {
        return PackageVerdict::wrong_answer;
    }
    return is_time_limit(result.verdict) ? PackageVerdict::time_limit : PackageVerdict::run_time_error;
}

std::map<std::string, PackageVerdict> package_verdicts(const Evidence& evidence) {
    std::map<std::string, PackageVerdict> verdicts;
    for (const TestEvidence& result : evidence.tests) {
        if (const auto verdict = package_verdict(result)) {
            verdicts.emplace(result.name, *verdict);
        }
    }
    return verdicts;
}

Evidence at_time_limit(Evidence evidence, Duration limit) {
    for (TestEvidence& result : evidence.tests) {
        if (!package_verdict(result)) {
            continue;
        }
        result.allowance.cpu = limit;
        result.allowance.wall = wall_limit_for(limit);
        if (result.usage.cpu > limit) {
            result.status = Status::failed;
            result.verdict = Verdict::cpu_limit;
            result.message =
                to_string(Cause(Violation{.limit = Limit::cpu, .allowed = limit, .used = result.usage.cpu}));
        } else if (const auto near = limit_nearly_reached({.usage = result.usage}, {.cpu = limit})) {
            result.near_limit = near;
        }
    }
    return evidence;
}

void stop_at_time_limit(Evidence& evidence) {
    bool has_stopped = false;
    for (TestEvidence& result : evidence.tests) {
        if (has_stopped) {
            result = {.name = result.name,
                      .entry = result.entry,
                      .test = result.test,
                      .hidden = result.hidden,
                      .counts = false,
                      .message = "not judged: an earlier case ran out of time"};
        }
        has_stopped = has_stopped || is_time_limit(result.verdict);
    }
}

std::optional<Duration> slowest_finished(const Promise& promise, const Evidence& evidence) {
    std::optional<Duration> slowest;
    for (const TestEvidence& result : evidence.tests) {
        const bool was_ended = is_time_limit(result.verdict) && result.exit != Exit(Exited{0});
        if (package_verdict(result) && !was_ended && promise.covers(result.name)) {
            slowest = std::max(slowest, std::optional(result.usage.cpu));
        }
    }
    return slowest;
}

bool was_ended_for_time(const Promise& promise, const Evidence& evidence) {
    return std::ranges::any_of(evidence.tests, [&](const TestEvidence& result) {
        return is_time_limit(result.verdict) && promise.covers(result.name);
    });
}

} // namespace usbox
