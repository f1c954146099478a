// The merge command: the evidence of a run's shards, scored and settled as one run.

#include "harness/course/settlement.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/baseline.hpp"
#include "harness/workflow/pipeline.hpp"
#include "harness/workflow/shards.hpp"

#include <fmt/core.h>

namespace usbox {
namespace {

namespace fs = std::filesystem;

Shard read_shard(const std::string& folder) {
    std::optional<Shard> shard;
    if (std::error_code missing; fs::exists(fs::path(folder) / ResultStore::file_name, missing)) {
        shard = ResultStore(folder, false).shard();
    }
    if (!shard) {
        throw InputError(
            fmt::format("{}: error: this is not the output folder of a run with --shard that reached its end",
                        visible_line(folder)));
    }
    return std::move(*shard);
}

class MergeWorkflow final : public Workflow {
public:
    MergeWorkflow(const MergeRequest& request, Shard whole) : folder_(request.out), whole_(std::move(whole)) {
        if (request.baseline) {
            gate_ = BaselineGate::read(*request.baseline, whole_);
            check_baseline_is_kept(*request.baseline, folder_);
        }
    }

    [[nodiscard]] fs::path output_folder() const override { return folder_; }

    RunRecord gather(const Context& /*context*/) override { return std::move(whole_.record); }

    Settled settle(Report& report) override {
        Settled settled;
        if (report.kind == Report::Kind::grade) {
            settled.gradebook = Settlement(whole_.terms, whole_.submissions, report.suite).settle(report);
        }
        settled.conclusion = gate_ ? gate_->settle(report) : conclusion_of(report);
        // A shard that was interrupted has not passed.
        if (settled.conclusion == Conclusion::passed && !report.complete()) {
            settled.conclusion = Conclusion::not_judged;
        }
        return settled;
    }

private:
    fs::path folder_;
    Shard whole_;
    std::optional<BaselineGate> gate_;
};

} // namespace

Pipeline prepare(const MergeRequest& request, Observer& /*observer*/) {
    std::vector<Shard> shards;
    shards.reserve(request.folders.size());
    for (const std::string& folder : request.folders) {
        if (std::error_code missing; fs::equivalent(folder, request.out, missing)) {
            throw UsageError("--out must not be one of the shards' folders");
        }
        shards.push_back(read_shard(folder));
    }
    Pipeline pipeline{.junit = request.junit};
    pipeline.workflows.push_back(
        std::make_unique<MergeWorkflow>(request, join_shards(std::move(shards), request.folders)));
    return pipeline;
}

} // namespace usbox
