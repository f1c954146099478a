#include "harness/runner/fairness.hpp"

#include <algorithm>
#include <shared_mutex>

#include <fmt/core.h>

namespace usbox {
namespace {

// A harness error is worse than a failure, and a failure than a pass.
bool is_worse(const TestEvidence& result, const TestEvidence& other) {
    return result.falls_short() && (!other.falls_short() || result.status == Status::error);
}

void keep_worst(TestEvidence result, std::vector<TestEvidence>& worst) {
    const auto known = std::ranges::find(worst, result.name, &TestEvidence::name);
    if (known == worst.end()) {
        worst.push_back(std::move(result));
    } else if (is_worse(result, *known)) {
        *known = std::move(result);
    }
}

} // namespace

void MachineLock::lock_shared() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !is_claimed_; });
    ++sharers_;
}

void MachineLock::unlock_shared() {
    const std::scoped_lock lock(mutex_);
    --sharers_;
    changed_.notify_all();
}

void MachineLock::lock() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !is_claimed_; });
    is_claimed_ = true;
    changed_.wait(lock, [&] { return sharers_ == 0; });
}

void MachineLock::unlock() {
    const std::scoped_lock lock(mutex_);
    is_claimed_ = false;
    changed_.notify_all();
}

std::vector<TestEvidence> run_fairly(MachineLock& machine, unsigned workers, const EventLog& log,
                                     const std::function<Trial()>& trial) {
    std::shared_lock beside_others(machine);
    Trial first = trial();
    beside_others.unlock();
    const TestEvidence& first_result = first.results.front();
    // A lone worker has already run alone. Other processes can add to its wall time, but not to its CPU time.
    const bool is_settled = workers == 1 && first_result.verdict == Verdict::cpu_limit;
    if (!first.is_doubtful || is_settled) {
        return std::move(first.results);
    }
    const std::scoped_lock alone(machine);
    log.write(Component::sandbox, [] { return "load may have decided that; running it again alone"; });
    std::vector<TestEvidence> results = trial().results;
    for (TestEvidence& result : results) {
        result.first_try = {.verdict = first_result.verdict.value_or(Verdict::harness_error),
                            .usage = first_result.usage};
    }
    return results;
}

std::vector<TestEvidence> run_repeatedly(unsigned times,
                                         const std::function<std::vector<TestEvidence>()>& run) {
    if (times == 1) {
        return run();
    }
    std::vector<TestEvidence> results;
    std::map<std::string, unsigned> passes;
    for (unsigned round = 0; round < times; ++round) {
        for (TestEvidence& result : run()) {
            if (result.status == Status::passed) {
                ++passes[result.name];
            }
            keep_worst(std::move(result), results);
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
