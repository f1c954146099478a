#include "harness/runner/fairness.hpp"

#include <algorithm>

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

// Runs that wait cost a rerun no CPU time, but they hold memory and processes, which the host may have
// lacked.
Company company_for_rerun(const Trial& doubtful) {
    const bool has_an_error = std::ranges::count(doubtful.results, Status::error, &TestEvidence::status) > 0;
    return has_an_error ? Company::none : Company::waiting_runs;
}

} // namespace

std::vector<TestEvidence> run_fairly(Machine& machine, const EventLog& log,
                                     const std::function<Trial(WaitListener*)>& trial) {
    const auto take_turn = [&](Company company) {
        Machine::Turn turn(machine, company);
        return trial(turn.listener());
    };
    Trial first = take_turn(Company::any);
    if (!first.is_doubtful) {
        return std::move(first.results);
    }
    const TestEvidence& first_result = first.results.front();
    // A lone worker has already run alone. Other processes can add to its wall time, but not to its CPU time.
    if (first_result.verdict == Verdict::cpu_limit && machine.has_run_one_at_a_time()) {
        return std::move(first.results);
    }
    log.write(Component::sandbox, [] { return "load may have decided that; running it again alone"; });
    std::vector<TestEvidence> results = take_turn(company_for_rerun(first)).results;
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
