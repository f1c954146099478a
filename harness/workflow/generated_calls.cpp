#include "harness/workflow/generated_calls.hpp"

#include "harness/workflow/call_values.hpp"
#include "harness/workflow/generation_suites.hpp"

#include <algorithm>
#include <numeric>

namespace usbox {
namespace {

bool has_a_fault(const Call& call) {
    return !call.fault.empty();
}

} // namespace

std::optional<FaultyCall> settle_generated_calls(const Suite& suite, Entry& entry, const Generator& generator,
                                                 SuiteRunner& runner, const RunOptions& options) {
    // All of the calls, with those from `first` up to `end` settled.
    const auto settled = [&](std::size_t first, std::size_t end) {
        Suite probing = suite_for_answering(suite, entry, generator);
        std::erase_if(probing.tests,
                      [&](const Test& test) { return test.place < first || test.place >= end; });
        return with_call_values(probing, runner, options).value().entries.front().calls;
    };
    std::vector<Call> calls = settled(0, entry.calls.size());
    const auto faulty = std::ranges::find_if(calls, has_a_fault);
    if (faulty == calls.end()) {
        entry.calls = std::move(calls);
        return std::nullopt;
    }
    if (faulty != calls.begin()) {
        return FaultyCall{.place = static_cast<std::size_t>(faulty - calls.begin()),
                          .message = faulty->fault};
    }

    // Calls that are compiled together all fail if one does not compile. Bisection finds that one.
    std::size_t sound = 0;
    std::size_t unsound = calls.size();
    while (unsound - sound > 1) {
        const std::size_t middle = std::midpoint(sound, unsound);
        if (has_a_fault(settled(0, middle).front())) {
            unsound = middle;
        } else {
            sound = middle;
        }
    }
    const Call alone = settled(sound, unsound).at(sound);
    return FaultyCall{.place = sound, .message = has_a_fault(alone) ? alone.fault : faulty->fault};
}

} // namespace usbox
