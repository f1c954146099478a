#include "harness/workflow/gradescope_file.hpp"

#include "harness/model/sum.hpp"
#include "harness/os/file.hpp"
#include "harness/score/sheet.hpp"
#include "harness/text/strings.hpp"
#include "harness/workflow/output_folder.hpp"
#include "reports/gradescope.hpp"

#include <fmt/core.h>

namespace usbox {

GradescopeFile::GradescopeFile(std::filesystem::path path, const Suite& suite, Exact late_share)
    : path_(std::move(path)), suite_(&suite), heading_{.suite = suite.name},
      late_share_(std::move(late_share)), results_(suite.tests.size()) {
    for (const Entry& entry : suite.entries) {
        heading_.entry_releases.push_back(entry.release);
    }
    require_writable(path_);
    write_progress();
}

void GradescopeFile::use(const Suite& calibrated, Report heading) {
    suite_ = &calibrated;
    heading_ = std::move(heading);
}

void GradescopeFile::on_event(const Event& event) {
    const auto* test = std::get_if<TestFinished>(&event);
    if (test == nullptr) {
        return;
    }
    results_[test->test].assign(test->results.begin(), test->results.end());
    finished_.insert(suite_->tests[test->test].place);
    // Each write takes as long as there are tests, so very many are written in batches.
    constexpr std::size_t most_writes = 500;
    const std::size_t batch_size = results_.size() / most_writes + 1;
    if (finished_.size() % batch_size == 0) {
        write_progress();
    }
}

void GradescopeFile::write(Sheet sheet) const {
    if (!sheet.complete) {
        account_for_unfinished(sheet);
    }
    // Gradescope has no blank grade. Without the penalty, a late submission would gain by not finishing.
    Sum earned = sum_of(sheet.tests);
    earned.add(sheet.marks);
    const double shown = sheet.grade.score.value_or(rounded(final_score(earned.raw(), late_share_, 0)));
    if (!sheet.grade.score) {
        sheet.findings.tell(
            Finding::Kind::harness,
            "the score that Gradescope shows is not final: it is what has been earned so far, less any "
            "penalty for lateness");
    }
    os::replace_file(path_, gradescope_json(heading_, sheet, shown));
}

void GradescopeFile::account_for_unfinished(Sheet& sheet) const {
    std::size_t count = 0;
    for (TestResult& result : sheet.tests) {
        if (result.status == Status::skipped && !result.is_manual && !finished_.contains(result.test)) {
            result.message = "did not finish in the time allowed, so it was not judged";
            ++count;
        }
    }
    if (count == 0) {
        return;
    }
    // What the harness advises staff at a terminal does not apply on the platform.
    Findings findings;
    for (const Finding& finding : sheet.findings.all()) {
        if (finding.kind != Finding::Kind::harness) {
            findings.add(finding);
        }
    }
    findings.hold(
        Finding::Kind::harness,
        fmt::format(
            "the autograder's time ran out with {} of {} not run to the end; if your program is slow or "
            "loops, mend that and submit again, or else ask staff for more time",
            count, counted(sheet.tests.size(), "test")),
        Finding::Audience::student);
    sheet.findings = std::move(findings);
}

void GradescopeFile::give_up(const std::string& reason) const {
    Evidence evidence = unjudged_evidence(*suite_, {}, reason);
    evidence.findings.hold(Finding::Kind::suite, reason, Finding::Audience::student);
    write(make_sheet(suite_->rubric, std::move(evidence)));
}

void GradescopeFile::write_progress() const {
    write(make_sheet(suite_->rubric, collect_evidence(*suite_, {}, results_, {})));
}

} // namespace usbox
