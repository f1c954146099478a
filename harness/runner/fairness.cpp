#include "harness/runner/fairness.hpp"

#include <algorithm>
#include <shared_mutex>

namespace usbox {

void Turns::lock_shared() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !claimed_; });
    ++sharers_;
}

void Turns::unlock_shared() {
    const std::scoped_lock lock(mutex_);
    --sharers_;
    changed_.notify_all();
}

void Turns::lock() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !claimed_; });
    claimed_ = true;
    changed_.wait(lock, [&] { return sharers_ == 0; });
}

void Turns::unlock() {
    const std::scoped_lock lock(mutex_);
    claimed_ = false;
    changed_.notify_all();
}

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

std::vector<TestResult> run_fairly(Turns& turns, const EventLog& log, const std::function<Trial()>& trial) {
    std::shared_lock beside_others(turns);
    Trial first = trial();
    beside_others.unlock();
    // With one worker, only other processes can have been in the way, and they may have gone.
    if (!first.is_doubtful || (!turns.is_shared() && first.results.front().verdict == Verdict::cpu_limit)) {
        return std::move(first.results);
    }
    const std::scoped_lock alone(turns);
    log.write(Component::sandbox, [] { return "load may have decided that; running it again alone"; });
    std::vector<TestResult> results = trial().results;
    for (TestResult& result : results) {
        result.first_try = {.verdict = first.results.front().verdict.value_or(Verdict::harness_error),
                            .usage = first.results.front().usage};
    }
    return results;
}

std::vector<TestResult> run_repeatedly(unsigned times, const std::function<std::vector<TestResult>()>& run) {
    std::vector<TestResult> results = run();
    if (times == 1) {
        return results;
    }
    std::map<std::string, unsigned> passes;
    const auto count = [&](const TestResult& result) {
        passes[result.name] += result.status == Status::passed ? 1 : 0;
    };
    std::ranges::for_each(results, count);
    for (unsigned round = 1; round < times; ++round) {
        for (TestResult& again : run()) {
            count(again);
            const auto known = std::ranges::find(results, again.name, &TestResult::name);
            if (known == results.end()) {
                results.push_back(std::move(again));
            } else if (again.falls_short() && (!known->falls_short() || again.status == Status::error)) {
                *known = std::move(again);
            }
        }
    }
    for (TestResult& result : results) {
        if (const unsigned passed = passes[result.name]; passed > 0 && passed < times) {
            result.flaky = true;
            result.message = fmt::format("flaky: passed {} of {} runs; {}", passed, times, result.message);
        }
    }
    return results;
}

} // namespace usbox
