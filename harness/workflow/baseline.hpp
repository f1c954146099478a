#pragma once

#include "harness/store/earlier_run.hpp"
#include "harness/workflow/pipeline.hpp"

#include <filesystem>
#include <functional>
#include <span>

namespace usbox {

// By what fraction a test's use may grow. Empty for any.
struct GrowthThresholds {
    std::optional<double> cpu;
    std::optional<double> memory;
};

// Throws UsageError if the run's results would replace its baseline, which would make a red gate green when
// it is run again.
void check_baseline_is_kept(const std::string& baseline, const std::filesystem::path& output_folder);

// Fails a run only for what is worse than in the results of --baseline.
class BaselineGate {
public:
    // `whole` is the suite before any of its tests were left out.
    BaselineGate(EarlierRun::Results baseline, const Suite& whole, GrowthThresholds thresholds);
    // These throw InputError or UsageError.
    static BaselineGate read(const RunRequest& request, const Suite& whole);
    // For the joined shards of a run.
    static BaselineGate read(const std::string& file, const RunRecord& whole);

    // Fails each test whose CPU time or memory is past its threshold, and stays there each time that
    // `run_alone` runs a suite of just such tests.
    void confirm_growth(const Suite& suite, Evidence& evidence,
                        const std::function<Evidence(const Suite&)>& run_alone) const;
    // Marks each result's change, and adds the changes to the report's notes. True if something got worse.
    // `selected` are the tests that were to run. A merged run has none, and takes all to have been.
    bool note_changes(std::span<const Test> selected, Report& report) const;
    // The same, for the conclusion of a run that is under this gate.
    Conclusion settle(std::span<const Test> selected, Report& report) const;

private:
    BaselineGate(EarlierRun::Results baseline, const RunRecord& whole);

    [[nodiscard]] std::optional<std::string> growth_of(const TestEvidence& result) const;
    // Whether a result that only the baseline has should have been in a run of the `selected` tests.
    [[nodiscard]] bool has_vanished(const std::string& name, const std::set<std::string>& selected,
                                    bool is_complete) const;

    EarlierRun::Results baseline_;
    GrowthThresholds thresholds_;
    std::set<std::string> tests_;   // Of the whole suite.
    std::set<std::string> reports_; // Its entries whose cases are named only by running them.
    bool knows_every_test_ = true;  // False for merged shards of only some tests.
};

} // namespace usbox
