#include "harness/workflow/baseline.hpp"

#include "harness/text/strings.hpp"
#include "harness/workflow/changes.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace usbox {
namespace {

// Below these, growth is noise.
constexpr std::chrono::milliseconds least_cpu(10);
constexpr Bytes least_memory = mebibytes(1);
constexpr int reruns = 3;

EarlierRun::Results read_baseline(const std::string& file, const std::string& suite) {
    EarlierRun earlier = EarlierRun::read(file);
    if (!earlier.scores.empty() || earlier.suite != visible_line(suite)) {
        throw UsageError(fmt::format("--baseline: {} is not from a run of the suite {}", file, quote(suite)));
    }
    return std::move(earlier.results[""]);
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

// A known failure excuses only what is no worse than in the baseline.
void withdraw_excuse(TestResult& result) {
    if (result.status == Status::passed && result.waiver == Waiver::known_failure) {
        result.status = Status::failed;
        result.waiver = Waiver::none;
        result.message.insert(0, "is worse than in the baseline: ");
    }
}

} // namespace

void check_baseline_is_kept(const std::string& baseline, const std::filesystem::path& output_folder) {
    if (std::error_code missing;
        std::filesystem::equivalent(baseline, output_folder / "results.json", missing)) {
        throw UsageError(
            fmt::format("--baseline: this run would replace {} with its own results; copy it out of "
                        "the output folder, or choose another --out",
                        quote(baseline)));
    }
}

TestNames test_names_of(const Suite& whole) {
    TestNames names;
    for (const Test& test : whole.tests) {
        if (whole.entries[test.entry].report) {
            names.reports.push_back(visible_line(test.name));
        } else {
            names.tests.push_back(visible_line(test.name));
        }
    }
    return names;
}

BaselineGate::BaselineGate(EarlierRun::Results baseline, const TestNames& names, GrowthThresholds thresholds)
    : baseline_(std::move(baseline)), thresholds_(thresholds), tests_(names.tests.begin(), names.tests.end()),
      reports_(names.reports.begin(), names.reports.end()) {}

BaselineGate BaselineGate::read(const RunRequest& request, const Suite& whole) {
    return {read_baseline(request.baseline.value(), whole.name),
            test_names_of(whole),
            {.cpu = request.cpu_growth, .memory = request.memory_growth}};
}

BaselineGate BaselineGate::read(const std::string& file, const Shard& whole) {
    if (whole.record.heading.kind != Report::Kind::run) {
        throw UsageError("--baseline is for the shards of run, not of grade");
    }
    return {read_baseline(file, whole.record.heading.suite), whole.names, {}};
}

std::optional<std::string> BaselineGate::growth_of(const TestEvidence& result) const {
    const auto found = baseline_.find(visible_line(result.name));
    const bool passed_before = found != baseline_.end() && has_passed(found->second);
    if (!passed_before || result.status != Status::passed || result.verdict != Verdict::ok ||
        result.waiver != Waiver::none) {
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
        result->message =
            fmt::format("{}, and {} in {} more runs", growth_of(*result).value(), growth_phrase, reruns);
        result->status = Status::failed;
    }
}

const std::string* BaselineGate::report_of(const std::string& name) const {
    const auto entry = std::ranges::find_if(
        reports_, [&](const std::string& candidate) { return (name + "/").starts_with(candidate + "/"); });
    return entry == reports_.end() ? nullptr : &*entry;
}

bool BaselineGate::has_vanished(const std::string& name, const std::set<std::string>& reported) const {
    if (tests_.contains(name)) {
        return false;
    }
    const std::string* entry = report_of(name);
    if (entry == nullptr) {
        return true;
    }
    // A result under the entry's own name stood for a report that was missing, and is no case.
    return *entry != name && reported.contains(*entry);
}

bool BaselineGate::note_changes(Report& report) const {
    Sheet& sheet = report.sheets.front();
    std::vector<std::string> worse;
    std::vector<std::string> fixed;
    EarlierRun::Results unmet = baseline_;
    std::set<std::string> reported;
    for (TestResult& result : sheet.tests) {
        const std::string name = visible_line(result.name);
        if (sheet.complete && !tests_.contains(name)) {
            if (const std::string* entry = report_of(name)) {
                reported.insert(*entry);
            }
        }
        const auto before = unmet.extract(name);
        const TestChange change =
            change_of(result, before.empty() ? nullptr : &before.mapped(), sheet.complete);
        result.change = change.change;
        if (!change.harm.empty()) {
            withdraw_excuse(result);
            worse.push_back(fmt::format("worse: {} {}", name, change.harm));
        } else if (change.change == Change::fixed) {
            fixed.push_back("fixed: " + name);
        }
    }
    for (const auto& [name, result] : unmet) {
        if (has_vanished(name, reported)) {
            report.vanished.push_back(visible_line(name));
            worse.push_back(fmt::format("worse: {} has vanished", report.vanished.back()));
        }
    }

    report.notes.insert(report.notes.end(), worse.begin(), worse.end());
    report.notes.insert(report.notes.end(), fixed.begin(), fixed.end());
    report.notes.push_back(fmt::format("against the baseline: {} worse, {} fixed, {} failing as before",
                                       worse.size(), fixed.size(),
                                       std::ranges::count_if(sheet.tests, &TestResult::fails_as_before)));
    return !worse.empty();
}

Conclusion BaselineGate::settle(Report& report) const {
    const bool is_worse = note_changes(report);
    if (conclusion_of(report) == Conclusion::not_judged) {
        return Conclusion::not_judged;
    }
    return is_worse ? Conclusion::failed : Conclusion::passed;
}

} // namespace usbox
