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

std::vector<TestEvidence> run_fairly(Turns& turns, const EventLog& log, const std::function<Trial()>& trial) {
    std::shared_lock beside_others(turns);
    Trial first = trial();
    beside_others.unlock();
    // With one worker, only other processes can have been in the way, and they may have gone.
    if (!first.is_doubtful || (!turns.is_shared() && first.results.front().verdict == Verdict::cpu_limit)) {
        return std::move(first.results);
    }
    const std::scoped_lock alone(turns);
    log.write(Component::sandbox, [] { return "load may have decided that; running it again alone"; });
    std::vector<TestEvidence> results = trial().results;
    for (TestEvidence& result : results) {
        result.first_try = {.verdict = first.results.front().verdict.value_or(Verdict::harness_error),
                            .usage = first.results.front().usage};
    }
    return results;
}

std::vector<TestEvidence> run_repeatedly(unsigned times,
                                         const std::function<std::vector<TestEvidence>()>& run) {
    std::vector<TestEvidence> results = run();
    if (times == 1) {
        return results;
    }
    std::map<std::string, unsigned> passes;
    const auto count = [&](const TestEvidence& result) {
        passes[result.name] += result.status == Status::passed ? 1 : 0;
    };
    std::ranges::for_each(results, count);
    for (unsigned round = 1; round < times; ++round) {
        for (TestEvidence& again : run()) {
            count(again);
            const auto known = std::ranges::find(results, again.name, &TestEvidence::name);
            if (known == results.end()) {
                results.push_back(std::move(again));
            } else if (again.falls_short() && (!known->falls_short() || again.status == Status::error)) {
                *known = std::move(again);
            }
        }
    }
    for (TestEvidence& result : results) {
        if (const unsigned passed = passes[result.name]; passed > 0 && passed < times) {
            result.flaky = true;
            result.message = fmt::format("flaky: passed {} of {} runs; {}", passed, times, result.message);
        }
    }
    return results;
}

} // namespace usbox
