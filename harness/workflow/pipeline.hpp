#pragma once

// The one pipeline under run, grade, verify and merge. Each suite of a command goes through these stages:
//   1. Open its output folder, so that no run is wasted on one that cannot be written.
//   2. Gather evidence: calibrate the suite and run the submissions, or take it from shards.
//   3. Keep the evidence for `merge`, if this is a shard.
//   4. Score each submission by the rubric.
//   5. Settle: apply the course's policy or a baseline, and conclude.
//   6. Publish the reports.
// A command is a Workflow, which supplies only what is its own in stages 2 to 5.

#include "harness/workflow/observer.hpp"
#include "harness/workflow/output_folder.hpp"
#include "harness/workflow/requests.hpp"
#include "harness/workflow/sandboxes.hpp"

#include <stop_token>

namespace usbox {

// Of two that apply, the later wins.
enum class Conclusion : std::uint8_t { passed, failed, not_judged };

// The suite failed its own check, so nobody was graded.
class FaultySuite : public std::runtime_error {
public:
    explicit FaultySuite(const std::string& reason, bool could_be_judged, Sheet reference = {})
        : std::runtime_error(reason), could_be_judged_(could_be_judged),
          reference_(std::make_shared<const Sheet>(std::move(reference))) {}

    // If not, the fault may be the host's rather than the suite's.
    [[nodiscard]] bool could_be_judged() const { return could_be_judged_; }
    // Has no tests unless it was the reference that failed.
    [[nodiscard]] const Sheet& reference() const { return *reference_; }

private:
    bool could_be_judged_;
    std::shared_ptr<const Sheet> reference_;
};

// What the pipeline lends a workflow while it gathers evidence.
struct Context {
    OutputFolder& folder;
    Sandboxes& sandboxes;
    Observer& observer;
    std::stop_token interrupt;
    bool has_failed = false; // An earlier suite of the command.
};

struct Settled {
    Conclusion conclusion{};
    std::optional<std::string> gradebook; // The text of gradebook.csv.
};

class Workflow {
public:
    Workflow() = default;
    Workflow(const Workflow&) = delete;
    Workflow& operator=(const Workflow&) = delete;
    virtual ~Workflow() = default;

    [[nodiscard]] virtual std::filesystem::path output_folder() const = 0;
    virtual RunRecord gather(const Context& context) = 0;
    // Without its record. Nothing unless this is one shard of a run.
    [[nodiscard]] virtual std::optional<Shard> shard() const { return std::nullopt; }
    [[nodiscard]] virtual Sheet score(const Rubric& rubric, Evidence evidence, const Marks& marks) const;
    virtual Settled settle(Report& report) = 0;
};

// A command whose inputs have been read and checked. It refers to its request.
struct Pipeline {
    std::vector<std::unique_ptr<Workflow>> workflows; // None if the command only lists.
    std::optional<ModeChoice> modes;                  // Empty if it runs nothing.
    std::optional<std::string> junit;                 // One file for all the suites.
};

// Each throws UsageError or InputError.
Pipeline prepare(const RunRequest& request, Observer& observer);
Pipeline prepare(const GradeRequest& request, Observer& observer);
Pipeline prepare(const VerifyRequest& request, Observer& observer);
Pipeline prepare(const MergeRequest& request, Observer& observer);

// Throws FaultySuite, and what `prepare` does.
Conclusion execute(const Pipeline& pipeline, Observer& observer, const std::stop_token& interrupt);

// Not judged if anything needs staff. Otherwise a failed test fails any report but a class's.
Conclusion conclusion_of(const Report& report);

} // namespace usbox
