#pragma once

#include "harness/runner/batch_context.hpp"
#include "harness/runner/evidence.hpp"
#include "harness/runner/submitted_build.hpp"
#include "harness/runner/twins.hpp"
#include "harness/runner/warm_trust.hpp"

#include <atomic>

namespace usbox {

// One submission on its way through the suite. Each function is one task of the job graph, which may be on
// any thread: it writes only its own item of each list, and reads only those of the tasks that it waited for.
class SubmissionRun {
public:
    // `twins_results`, unless null, stand for its own where they can.
    SubmissionRun(const BatchContext& batch, const Submission& submission,
                  std::shared_ptr<const SharedResults> twins_results);

    void build(std::size_t program);
    void open_entry(std::size_t index);
    // Returns the test's results.
    std::span<const TestEvidence> test(std::size_t index);
    void close_entry(std::size_t index);
    // First runs again, cold, what the rules of warm_trust.hpp ask.
    void diagnose();
    // For its twins, once it is diagnosed.
    [[nodiscard]] SharedResults results_to_share() const;
    // Tests that have not had their turn are marked as unfinished.
    Evidence close() &&;

private:
    struct EntryState {
        std::optional<Plan> plan; // Empty if its tests are skipped.
        TestEvidence skipped;
        std::string key;
        std::atomic<bool> passed = true;
        std::atomic<bool> awaits_diagnosis = false; // Then its plan is kept until the submission closes.
    };

    [[nodiscard]] const Build* build_of(std::size_t program) const;
    [[nodiscard]] std::vector<TestEvidence> skip(const Test& test, TestEvidence reason) const;
    std::vector<TestEvidence> find_or_run(std::size_t index);
    void replace_warm_results();
    std::optional<std::vector<TestEvidence>> find_shared(std::size_t index,
                                                         const ResultCache::Slot& slot) const;

    const BatchContext& batch_;
    const Suite& suite_;
    const RunOptions& options_;
    const Submission& submission_;
    std::shared_ptr<const SharedResults> twins_results_;
    std::vector<SubmittedBuild> builds_;
    std::vector<EntryState> entries_;
    ResultsByTest results_;
    // Where each test that awaits a diagnosis is stored, so that the diagnosis can be added.
    std::vector<std::optional<ResultCache::Slot>> undiagnosed_;
    WarmTrust trust_;
    std::atomic<bool> timed_out_ = false;
};

} // namespace usbox
