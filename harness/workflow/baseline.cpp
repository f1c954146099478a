#include "harness/workflow/baseline.hpp"

#include "harness/text/strings.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Below these, growth is noise.
constexpr std::chrono::milliseconds least_cpu(10);
constexpr Bytes least_memory = mebibytes(1);
constexpr int reruns = 3;

struct Changes {
    std::vector<std::string> worse;
    std::vector<std::string> fixed;
    std::size_t known_failures = 0;
};

bool earns_less(const TestResult& result, const EarlierRun::Result& before) {
    if (!result.credit || before.max_points <= 0) {
        return false;
    }
    // Points are stored to two decimals.
    constexpr double rounding = 0.005;
    const double earned_before = before.points * (rounded(result.max_points) / before.max_points);
    return rounded(result.points) + rounding < earned_before;
}

// `before` is null for a new test.
void add_change(const TestResult& result, const EarlierRun::Result* before, bool is_complete,
                Changes& changes) {
    const std::string name = visible_line(result.name);
    const bool passed_before = before != nullptr && before->status == Status::passed;
    const bool failed_before = before != nullptr && before->status == Status::failed;
    if (result.status == Status::failed && failed_before) {
        ++changes.known_failures;
    } else if (result.status == Status::failed) {
        changes.worse.push_back(name + (before != nullptr ? " now fails" : " is new, and fails"));
    } else if (result.status == Status::skipped && passed_before && is_complete) {
        changes.worse.push_back(name + " passed, and is now skipped");
    } else if (result.status == Status::passed && failed_before) {
        changes.fixed.push_back(name);
    } else if (passed_before && earns_less(result, *before)) {
        changes.worse.push_back(name + " earns less");
    }
}

// What they need has passed already.
Suite with_only(Suite suite, const std::map<std::string, TestEvidence*>& results) {
    std::set<std::size_t> places;
    for (const auto& [name, result] : results) {
        places.insert(result->test);
    }
    std::erase_if(suite.tests, [&](const Test& test) { return !places.contains(test.place); });
    for (Entry& entry : suite.entries) {
        entry.needs.clear();
    }
    return suite;
}

} // namespace

BaselineGate::BaselineGate(EarlierRun::Results baseline, const Suite& whole, GrowthThresholds thresholds)
    : baseline_(std::move(baseline)), thresholds_(thresholds) {
    for (const Test& test : whole.tests) {
        if (whole.entries[test.entry].report) {
            reports_.insert(visible_line(test.name));
        } else {
            tests_.insert(visible_line(test.name));
        }
    }
}

BaselineGate BaselineGate::read(const RunRequest& request, const Suite& whole) {
    EarlierRun earlier = EarlierRun::read(request.baseline.value());
    if (!earlier.scores.empty() || earlier.suite != visible_line(whole.name)) {
        throw UsageError(fmt::format("--baseline: {} is not from a run of the suite {}", *request.baseline,
                                     quote(whole.name)));
    }
    return {
        std::move(earlier.results[""]), whole, {.cpu = request.cpu_growth, .memory = request.memory_growth}};
}

std::optional<std::string> BaselineGate::growth_of(const TestEvidence& result) const {
    const auto found = baseline_.find(visible_line(result.name));
    const bool passed_before = found != baseline_.end() && found->second.status == Status::passed;
    if (!passed_before || result.status != Status::passed || result.verdict != Verdict::ok) {
        return std::nullopt;
    }
    const EarlierRun::Result& before = found->second;
    const Usage& now = result.usage;
    const Duration more_cpu = now.cpu - before.cpu;
    if (thresholds_.cpu && more_cpu > least_cpu && more_cpu > before.cpu * *thresholds_.cpu) {
        return fmt::format("CPU time grew from {} to {}", to_string(before.cpu), to_string(now.cpu));
    }
    const Bytes more_memory = now.memory - before.memory;
    if (thresholds_.memory && more_memory > least_memory &&
        static_cast<double>(more_memory.count) >
            static_cast<double>(before.memory.count) * *thresholds_.memory) {
        return fmt::format("memory grew from {} to {}", to_string(before.memory), to_string(now.memory));
    }
    return std::nullopt;
}

void BaselineGate::confirm_growth(const Suite& suite, Evidence& evidence,
                                  const std::function<Evidence(const Suite&)>& run_alone) const {
    std::map<std::string, TestEvidence*> suspects;
    for (TestEvidence& result : evidence.tests) {
        if (growth_of(result)) {
            suspects[result.name] = &result;
        }
    }
    for (int round = 0; round < reruns && !suspects.empty(); ++round) {
        const Evidence again = run_alone(with_only(suite, suspects));
        for (const TestEvidence& result : again.tests) {
            if (!growth_of(result)) {
                suspects.erase(result.name);
            }
        }
    }
    for (const auto& [name, result] : suspects) {
        result->message = fmt::format("{}, and stayed past the threshold in {} more runs",
                                      growth_of(*result).value(), reruns);
        result->status = Status::failed;
    }
}

bool BaselineGate::has_vanished(const std::string& name, const std::set<std::string>& selected,
                                bool is_complete) const {
    const auto entry = std::ranges::find_if(
        reports_, [&](const std::string& candidate) { return (name + "/").starts_with(candidate + "/"); });
    if (entry == reports_.end()) {
        return !tests_.contains(name);
    }
    // A result under the entry's own name stood for a report that was missing, and is no case.
    return *entry != name && selected.contains(*entry) && is_complete;
}

bool BaselineGate::note_changes(const Suite& suite, Report& report) const {
    const Sheet& sheet = report.sheets.front();
    Changes changes;
    EarlierRun::Results unmet = baseline_;
    for (const TestResult& result : sheet.tests) {
        const auto before = unmet.extract(visible_line(result.name));
        add_change(result, before.empty() ? nullptr : &before.mapped(), sheet.complete, changes);
    }
    std::set<std::string> selected;
    for (const Test& test : suite.tests) {
        selected.insert(visible_line(test.name));
    }
    for (const auto& [name, result] : unmet) {
        if (has_vanished(name, selected, sheet.complete)) {
            changes.worse.push_back(visible_line(name) + " has vanished");
        }
    }

    for (const std::string& change : changes.worse) {
        report.notes.push_back("worse: " + change);
    }
    for (const std::string& name : changes.fixed) {
        report.notes.push_back("fixed: " + name);
    }
    report.notes.push_back(fmt::format("against the baseline: {} worse, {} fixed, {} failing as before",
                                       changes.worse.size(), changes.fixed.size(), changes.known_failures));
    return !changes.worse.empty();
}

} // namespace usbox
