#include "harness/workflow/pipeline.hpp"

#include "harness/model/audit.hpp"
#include "harness/os/file.hpp"
#include "harness/score/sheet.hpp"
#include "reports/junit.hpp"

#include <algorithm>

namespace usbox {
namespace {

namespace fs = std::filesystem;

void keep_for_merge(const Workflow& workflow, RunRecord& record, OutputFolder& folder) {
    if (std::optional<Shard> shard = workflow.shard()) {
        shard->record = record;
        folder.store().set_shard(shard);
        record.heading.partial = true;
    }
}

Report score_all(const Workflow& workflow, RunRecord record) {
    Report report = std::move(record.heading);
    report.sheets.reserve(record.evidence.size());
    for (Evidence& evidence : record.evidence) {
        const Marks& marks = record.marks[evidence.id];
        report.sheets.push_back(workflow.score(record.rubric, std::move(evidence), marks));
    }
    if (report.audit) {
        report.audit = std::make_shared<const Audit>(concluded(*report.audit, report.sheets));
    }
    return report;
}

} // namespace

Sheet Workflow::score(const Rubric& rubric, Evidence evidence, const Marks& marks) const {
    return make_sheet(rubric, std::move(evidence), marks);
}

Conclusion execute(const Pipeline& pipeline, Observer& observer, const std::stop_token& interrupt) {
    Sandboxes sandboxes(pipeline.modes);
    std::vector<OutputFolder> folders;
    folders.reserve(pipeline.workflows.size());
    for (const auto& workflow : pipeline.workflows) {
        folders.emplace_back(workflow->output_folder());
    }
    if (pipeline.junit) {
        require_writable(*pipeline.junit);
    }

    Conclusion conclusion = Conclusion::passed;
    std::vector<Report> reports;
    for (std::size_t index = 0; index < folders.size(); ++index) {
        Workflow& workflow = *pipeline.workflows[index];
        OutputFolder& folder = folders[index];
        RunRecord record = workflow.gather({.folder = folder,
                                            .sandboxes = sandboxes,
                                            .observer = observer,
                                            .interrupt = interrupt,
                                            .has_failed = conclusion != Conclusion::passed});
        keep_for_merge(workflow, record, folder);
        Report report = score_all(workflow, std::move(record));
        const Settled settled = workflow.settle(report);
        const Publication publication = folder.publish(report, settled.gradebook);
        observer.on_published(report, publication);

        conclusion = std::max(conclusion, settled.conclusion);
        if (!publication.failures.empty()) {
            conclusion = Conclusion::not_judged;
        }
        if (pipeline.junit) {
            reports.push_back(std::move(report));
        }
    }

    if (pipeline.junit) {
        os::replace_file(fs::weakly_canonical(fs::absolute(*pipeline.junit)), junit_xml(reports));
        observer.on_combined_junit(*pipeline.junit);
    }
    return conclusion;
}

Conclusion conclusion_of(const Report& report) {
    const auto is_held = [](const Sheet& sheet) { return sheet.findings.holds_grade(); };
    if (report.count(Status::error) > 0 || std::ranges::any_of(report.sheets, is_held)) {
        return Conclusion::not_judged;
    }
    if (report.kind != Report::Kind::grade && report.count(Status::failed) > 0) {
        return Conclusion::failed;
    }
    return Conclusion::passed;
}

} // namespace usbox
