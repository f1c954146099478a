#pragma once

#include "harness/store/earlier_run.hpp"
#include "harness/store/shard.hpp"
#include "harness/workflow/pipeline.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <string>

namespace usbox {

// By what fraction a test's use may grow. Empty for any.
struct GrowthThresholds {
    std::optional<double> cpu;
    std::optional<double> memory;
};

// Throws UsageError if the run's results would replace its baseline, which would make a red gate green when
// it is run again.
void check_baseline_is_kept(const std::string& baseline, const std::filesystem::path& output_folder);

// `whole` is the suite before any of its tests were left out.
TestNames test_names_of(const Suite& whole);

// Fails a run only for what is worse than in the results of --baseline.
class BaselineGate {
public:
    BaselineGate(EarlierRun::Results baseline, const TestNames& names, GrowthThresholds thresholds);
    // These throw InputError or UsageError.
    static BaselineGate read(const RunRequest& request, const Suite& whole);
    // For the joined shards of a run.
    static BaselineGate read(const std::string& file, const Shard& whole);

    // Fails each test whose CPU time or memory is past its threshold, and stays there each time that
    // `run_alone` runs a suite of just such tests.
    void confirm_growth(const Suite& suite, Evidence& evidence,
                        const std::function<Evidence(const Suite&)>& run_alone) const;
    // Marks each result's change, and adds the changes to the report's notes. True if something got worse.
    bool note_changes(Report& report) const;
    // The same, for the conclusion of a run that is under this gate.
    Conclusion settle(Report& report) const;

private:
    [[nodiscard]] std::optional<std::string> growth_of(const TestEvidence& result) const;
    // The entry with a report that a result belongs to. Null if there is none.
    [[nodiscard]] const std::string* report_of(const std::string& name) const;
    // Whether a result that only the baseline has should have been in this run, in which the `reported`
    // entries had all their results.
    [[nodiscard]] bool has_vanished(const std::string& name, const std::set<std::string>& reported) const;

    EarlierRun::Results baseline_;
    GrowthThresholds thresholds_;
    std::set<std::string> tests_;   // Of the whole suite.
    std::set<std::string> reports_; // Its entries whose cases are named only by running them.
};

} // namespace usbox
