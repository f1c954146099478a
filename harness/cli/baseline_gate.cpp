#include "harness/cli/baseline_gate.hpp"

#include "harness/grading/scoring.hpp"
#include "harness/model/text.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace usbox {
namespace {

// Below these, growth is noise.
constexpr std::chrono::milliseconds least_cpu(10);
constexpr Bytes least_memory = mebibytes(1);
constexpr int reruns = 3;

} // namespace

BaselineGate::BaselineGate(const RunCommand& command, const Suite& whole) : command_(command) {
    EarlierRun earlier = EarlierRun::read(command.baseline.value());
    if (!earlier.scores.empty() || earlier.suite != visible_line(whole.name)) {
        throw UsageError(fmt::format("--baseline: {} is not from a run of the suite {}", *command.baseline,
                                     quote(whole.name)));
    }
    baseline_ = std::move(earlier.results[""]);
    for (const Test& test : whole.tests) {
        (whole.entries[test.entry].report ? reports_ : tests_).insert(visible_line(test.name));
    }
}

std::optional<std::string> BaselineGate::growth_of(const TestResult& result) const {
    const auto found = baseline_.find(visible_line(result.name));
    if (found == baseline_.end() || found->second.status != Status::passed ||
        result.status != Status::passed || result.verdict != Verdict::ok) {
        return std::nullopt;
    }
    const EarlierRun::Result& before = found->second;
    const Usage& now = result.usage;
    if (command_.cpu_growth && now.cpu - before.cpu > least_cpu &&
        now.cpu - before.cpu > before.cpu * *command_.cpu_growth) {
        return fmt::format("CPU time grew from {} to {}", to_string(before.cpu), to_string(now.cpu));
    }
    const Bytes more = now.memory - before.memory;
    if (command_.memory_growth && more > least_memory &&
        static_cast<double>(more.count) >
            static_cast<double>(before.memory.count) * *command_.memory_growth) {
        return fmt::format("memory grew from {} to {}", to_string(before.memory), to_string(now.memory));
    }
    return std::nullopt;
}

void BaselineGate::confirm_growth(const Suite& suite, Host& host, RunOptions options,
                                  const std::stop_token& interrupt, Sheet& sheet) const {
    options = {.workers = 1, .cache_folder = options.cache_folder, .secrets = options.secrets};
    std::map<std::string, TestResult*> suspects;
    for (TestResult& result : sheet.tests) {
        if (growth_of(result)) {
            suspects[result.name] = &result;
        }
    }
    for (int round = 0; round < reruns && !suspects.empty(); ++round) {
        Suite again = suite;
        std::set<std::size_t> places;
        std::ranges::for_each(suspects, [&](const auto& suspect) { places.insert(suspect.second->test); });
        std::erase_if(again.tests, [&](const Test& test) { return !places.contains(test.place); });
        std::ranges::for_each(again.entries, [](Entry& entry) { entry.needs.clear(); });
        const std::vector<Sheet> sheets =
            Session(again, host, options, interrupt).run({&again.reference, 1}, [](const Event&) {});
        for (const TestResult& result : sheets.front().tests) {
            if (!growth_of(result)) {
                suspects.erase(result.name);
            }
        }
    }
    for (const auto& [name, result] : suspects) {
        result->message = fmt::format("{}, and stayed past the threshold in {} more runs",
                                      growth_of(*result).value(), reruns);
        result->status = Status::failed;
        result->points = {};
    }
    add_up(sheet);
}

bool BaselineGate::judge(const Suite& suite, Report& report) const {
    std::set<std::string> selected;
    std::ranges::for_each(suite.tests, [&](const Test& test) { selected.insert(visible_line(test.name)); });
    const Changes changes =
        compare_with_baseline(baseline_, report.sheets.front(), [&](const std::string& name) {
            const auto owner = std::ranges::find_if(
                reports_, [&](const std::string& entry) { return (name + "/").starts_with(entry + "/"); });
            // A report that was missing stood under its entry's own name.
            return owner != reports_.end() ? *owner != name && selected.contains(*owner) && report.complete()
                                           : !tests_.contains(name);
        });
    std::ranges::for_each(changes.worse,
                          [&](const std::string& change) { report.notes.push_back("worse: " + change); });
    std::ranges::for_each(changes.fixed,
                          [&](const std::string& name) { report.notes.push_back("fixed: " + name); });
    report.notes.push_back(fmt::format("against the baseline: {} worse, {} fixed, {} failing as before",
                                       changes.worse.size(), changes.fixed.size(), changes.known_failures));
    return !changes.worse.empty();
}

} // namespace usbox
