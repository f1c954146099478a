#include "harness/workflow/yardsticks.hpp"

#include "harness/os/file.hpp"
#include "harness/os/split.hpp"
#include "harness/text/repeats.hpp"
#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

using namespace std::chrono_literals;

constexpr int rounds = 3;

// The same for the nodes of a cluster and for the containers of one host, whose names differ.
std::string processor_model() {
    const std::string facts = os::try_read("/proc/cpuinfo").value_or("");
    for (const std::string_view line : os::split(facts, '\n')) {
        if (line.starts_with("model name") || line.starts_with("CPU part")) {
            return std::string(trim(line.substr(line.find(':') + 1)));
        }
    }
    return {};
}

// Below this a limit is nearly all margin, so one measurement is enough.
bool is_worth_repeating(const Usage& usage) {
    return usage.cpu > 20ms || usage.wall > 100ms;
}

// Each of its tests runs whatever becomes of the others, and gives one result with a wall limit.
Suite for_measuring(Suite suite) {
    std::erase_if(suite.tests,
                  [&](const Test& test) { return !suite.entries[test.entry].has_relative_limits(); });
    for (Entry& entry : suite.entries) {
        entry.needs.clear();
        if (entry.report) {
            entry.report.reset();
            entry.steps.back().expect.ending = AnyExit{};
        }
        for (Step& step : entry.steps) {
            step.limits.wall = step.limits.wall.value_or(1h);
        }
    }
    return suite;
}

Duration wall_limit_of(const Entry& entry) {
    Duration sum{};
    for (const Step& step : entry.steps) {
        sum += step.limits.wall.value();
    }
    return sum;
}

bool is_a_measurement(const TestEvidence& result) {
    return result.status == Status::passed && result.waiver == Waiver::none &&
           !is_time_limit(result.verdict) && result.allowance.wall > Duration{};
}

// By the test's place.
using Measurements = std::map<std::size_t, std::vector<Usage>>;

// Returns the places of the tests whose result was a stored failure, which the host may have caused.
std::set<std::size_t> measure_once(const Suite& suite, const Submission& reference, const RunOptions& options,
                                   SuiteRunner& runner, Measurements& measurements) {
    std::set<std::size_t> stale;
    const std::vector<Evidence> evidence = runner.run_quietly(suite, {&reference, 1}, options);
    for (const TestEvidence& result : evidence.front().tests) {
        if (is_a_measurement(result)) {
            measurements[result.test].push_back(
                yardstick_of(result, wall_limit_of(suite.entries[result.entry])));
        } else if (result.reused) {
            stale.insert(result.test);
        }
    }
    return stale;
}

Measurements measure(Suite suite, SuiteRunner& runner) {
    const RunOptions afresh{.workers = runner.options().workers, .store = &runner.lasting_store()};
    RunOptions reusing = afresh;
    reusing.reuse = true;
    const std::string processor = processor_model();
    Submission reference = suite.reference;
    Measurements measurements;
    for (int round = 1; round <= rounds && !suite.tests.empty(); ++round) {
        // No submission's id has a line break.
        reference.origin.id = fmt::format("\nyardstick {} on {}", round, processor);
        const std::set<std::size_t> stale = measure_once(suite, reference, reusing, runner, measurements);
        if (!stale.empty()) {
            Suite again = suite;
            std::erase_if(again.tests, [&](const Test& test) { return !stale.contains(test.place); });
            measure_once(again, reference, afresh, runner, measurements);
        }
        std::erase_if(suite.tests, [&](const Test& test) {
            const auto taken = measurements.find(test.place);
            return taken == measurements.end() || !is_worth_repeating(taken->second.front());
        });
    }
    return measurements;
}

} // namespace

Usage yardstick_of(const TestEvidence& result, Duration unstretched) {
    const double stretch = to_seconds(result.allowance.wall) / to_seconds(unstretched);
    return {.wall = std::chrono::duration_cast<Duration>(result.usage.wall / stretch),
            .cpu = std::chrono::duration_cast<Duration>(result.usage.cpu / stretch),
            .memory = result.usage.memory};
}

Usage median_of(std::span<const Usage> measurements) {
    std::vector<Usage> sorted(measurements.begin(), measurements.end());
    const auto median = [&](auto figure) {
        std::ranges::sort(sorted, {}, figure);
        return sorted[sorted.size() / 2].*figure;
    };
    return {.wall = median(&Usage::wall), .cpu = median(&Usage::cpu), .memory = median(&Usage::memory)};
}

std::optional<Suite> with_yardsticks(const Suite& suite, SuiteRunner& runner) {
    if (!runner.modes() || std::ranges::none_of(suite.entries, &Entry::has_relative_limits)) {
        return std::nullopt;
    }
    const Measurements measurements = measure(for_measuring(suite), runner);
    Suite measured = suite;
    for (Test& test : measured.tests) {
        if (const auto taken = measurements.find(test.place); taken != measurements.end()) {
            test.yardstick = median_of(taken->second);
        }
    }
    return measured;
}

std::optional<std::string> tests_without_yardstick(const Suite& suite, const std::set<std::size_t>& places) {
    std::vector<std::string> names;
    for (const Test& test : suite.tests) {
        if (suite.entries[test.entry].has_relative_limits() && !test.yardstick &&
            places.contains(test.place)) {
            names.push_back(quote(test.name));
        }
    }
    return names.empty() ? std::nullopt : std::optional(first_few(names));
}

} // namespace usbox
